-- One row for each left record without a link, and why.
{% from "stages/resolve/_ids.sql" import by_id %}
select
    left_id, coalesce(reason, 'no candidate') as reason, coalesce(candidates, 0) as candidates,
    best_weight, best_probability
from {{ data.left_ids }} as left_ids left join {{ reasons }} as reasons on reasons.left_record = left_ids.left_record
where left_ids.left_record not in (select left_record from {{ links }})
order by {{ by_id("left_id") }}
