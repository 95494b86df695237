-- One row for each of these records, as the public table `clusters` has it.
{% from "stages/resolve/_ids.sql" import by_id %}
{% if is_stacked %}
select linkdb_id as id, members.cluster, linkdb_source as source
from {{ members }} as members join {{ rows }} on linkdb_key = members.left_id
order by source, {{ by_id("linkdb_id") }}
{% else %}
select left_id as id, cluster from {{ members }} order by {{ by_id("left_id") }}
{% endif %}
