-- One row for each link: the share of simulations that made it again. None can, if a block parts its records.
{% from "stages/resolve/_ids.sql" import by_id %}
select left_id, right_id, coalesce(share, 0) as relinked, share is not null as in_block
from links
join {{ data.left_ids }} using (left_id)
left join {{ relinked }} using (left_record)
order by {{ by_id("left_id") }}
