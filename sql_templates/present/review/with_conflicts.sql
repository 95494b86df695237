-- One row for each pair that the page offers. Those in a conflict are added at the front, unless they are there already.
-- They have no probability, as the run may have been told it, and count as none of their record's `candidates`.
with given(left_text, right_text) as (
    values {% for left, right in disputed %}({{ left | literal }}, {{ right | literal }}){{ ", " if not loop.last }}{% endfor %}

),
named as (
    select left_record, right_record
    from given
    join {{ data.left_ids }} on cast(left_id as varchar) = left_text
    join {{ data.right_ids }} on cast(right_id as varchar) = right_text
),
oriented as (
{% if duplicates %}
    select
        case when left_place < right_place then left_record else right_record end as left_record,
        case when left_place < right_place then right_record else left_record end as right_record
    from named join {{ data.left_records }} using (left_record) join {{ data.right_records }} using (right_record)
{% else %}
    from named
{% endif %}
)
from {{ shown }}
union all by name
select
    left_record, right_record, cast(left_id as varchar) as left_id, cast(right_id as varchar) as right_id,
    -row_number() over (order by left_record desc, right_record desc) as place,
    links.pass is not null as linked, 0 as candidates, true as fair
from oriented
anti join {{ shown }} using (left_record, right_record)
join {{ data.left_ids }} using (left_record) join {{ data.right_ids }} using (right_record) left join links using (left_id, right_id)
