-- One row for each record. A cluster is labelled by its first id, so the label does not depend on the rows' order.
{% from "stages/resolve/_ids.sql" import by_id %}
select
    {{ "linkdb_id" if several else "left_id" }} as id,
    first_value(left_id) over (partition by members.cluster order by {{ by_id("left_id") }}) as cluster
    {{ ", linkdb_source as source" if several }}
from {{ members }} as members
join {{ data.left_ids }} as left_ids on left_ids.left_record = record
{{ "join %s on linkdb_row = record" % data.left.table if several }}
order by {{ "source, " ~ by_id("linkdb_id") if several else by_id("left_id") }}
