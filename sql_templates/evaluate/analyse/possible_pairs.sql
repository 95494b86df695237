-- One row for each pair that a drawn matching may hold, with its records' positions from 0. Fixed links have no rivals.
with fixed as (select left_id, right_id from links where pass = 0),
possible as (
    select left_id, right_id, 0 as weight, true as fixed, true as linked from fixed
    union all
    select left_id, right_id, weight, false, linked from candidates
    where pass > 0 and left_id not in (select left_id from fixed)
    {{ "and right_id not in (select right_id from fixed)" if exclusive }}
)
select possible.*, l.position as left_position, r.position as right_position
from possible
{% for side in ("left", "right") %}
join (
    select {{ ids[side] | name }} as id, row_number() over (order by linkdb_row) - 1 as position from {{ side }}_rows
) as {{ side[0] }} on {{ side[0] }}.id = possible.{{ side }}_id
{% endfor %}
order by l.position, r.position
