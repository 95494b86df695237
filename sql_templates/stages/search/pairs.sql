-- One row for each pair that reaches the floor{{ ", and is near enough to its left record's best" if depth }}.
with found as not materialized (
    select * from {{ parts | join(" union all select * from ") }}
)
select * from found
{% if depth %}
semi join (select left_record as record, max(weight) as best from found group by left_record) as bests
    on record = left_record and weight >= best - {{ depth }}
{% endif %}
