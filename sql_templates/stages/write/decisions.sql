-- One row for each pair that a reviewer decided.
{% from "stages/resolve/_ids.sql" import by_id %}
select left_id, right_id, case when is_match then 'match' else 'non-match' end as decision
from rulings
join left_ids on left_ids.left_record = rulings.left_record
join right_ids on right_ids.right_record = rulings.right_record
order by {{ by_id("left_id") }}, {{ by_id("right_id") }}
