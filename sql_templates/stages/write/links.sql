-- One row for each link.
{% from "stages/resolve/_ids.sql" import by_id %}
select left_id, right_id, weight / 1e6 as weight, round(probability, 6) as probability, pass{{ ", rank" if ranked }}
from decided
join left_ids on left_ids.left_record = decided.left_record
join right_ids on right_ids.right_record = decided.right_record
order by {{ by_id("left_id") }}
