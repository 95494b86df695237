-- One row for each link.
{% from "stages/resolve/_ids.sql" import by_id %}
select left_id, right_id, weight / {{ BIT }} as weight, round(probability, 6) as probability, pass{{ ", rank" if ranked }}
from {{ links }} as links
join {{ data.left_ids }} as left_ids on left_ids.left_record = links.left_record
join {{ data.right_ids }} as right_ids on right_ids.right_record = links.right_record
order by {{ by_id("left_id") }}
