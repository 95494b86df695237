-- One row for each pair that may be linked, numbered from the best. Ties break by id.
{% from "stages/resolve/_ids.sql" import by_id %}
select
    p.left_record, p.right_record,
    row_number() over (
        order by {{ "weight" if by_weight else "round(probability, 9)" }} desc, {{ by_id("left_id") }}, {{ by_id("right_id") }}
    ) as position
from {{ probabilities }} as p
join {{ data.left_ids }} as left_ids on left_ids.left_record = p.left_record
join {{ data.right_ids }} as right_ids on right_ids.right_record = p.right_record
{% if only_likely and not by_weight %}
where probability > {{ LIKELY }}
{% endif %}
