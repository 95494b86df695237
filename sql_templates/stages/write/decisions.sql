-- One row for each pair that a reviewer decided.
{% from "stages/resolve/_ids.sql" import by_id %}
select left_id, right_id, case when is_match then 'match' else 'non-match' end as decision
from {{ decisions }} as decisions
join {{ data.left_ids }} as left_ids on left_ids.left_record = decisions.left_record
join {{ data.right_ids }} as right_ids on right_ids.right_record = decisions.right_record
order by {{ by_id("left_id") }}, {{ by_id("right_id") }}
