-- One row for each pair scored so far, as the last pass that saw it scored it. A record that a pass takes up again is
-- judged afresh, so its earlier pairs that the pass did not see lose their probability.
select left_record, right_record, weight, probability, cast({{ number | literal }} as integer) as pass from {{ scored }}
{% if earlier %}
union all
select
    left_record, right_record, weight,
    case when left_record in (select left_record from {{ links }}) then probability else 0 end,
    pass
from {{ earlier }} as earlier
where not exists (
    select 1 from {{ scored }} as p where p.left_record = earlier.left_record and p.right_record = earlier.right_record
)
{% endif %}
