-- A sample of the eligible left records to plan for. Those furthest above their floor cost most, so all of them are taken, and ever
-- fewer of the rest. A hash of the values breaks ties, so that the plan does not depend on the rows' order.
{% from "stages/score/_hash.sql" import summed %}
with ranked as (
    select left_record, row_number() over (order by top - floor desc, {{ summed("left", hash) }}) - 1 as position
    from {{ eligible }} as eligible
),
strides as (
    select left_record, position, power(2, floor(ln(greatest(position / {{ per_octave }}e0, 1)) / ln(2))) as stands_for
    from ranked
)
select {{ columns | join(", ") }}, floor, stands_for
from {{ eligible }} as eligible join strides on strides.left_record = eligible.left_record
where position % cast(stands_for as bigint) = 0
order by position
