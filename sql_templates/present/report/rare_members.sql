-- One row for each record whose cluster has one of these sizes.
{% from "runs/explanation/_members.sql" import members %}
select left_record as record, left_id as id
from {{ members(several) }} as members join {{ data.left_ids }} on left_id = members.id
qualify list_contains([{{ sizes | join(", ") }}], count(*) over (partition by cluster))
