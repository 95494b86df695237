-- One row for each record. A cluster is labelled by its first id, so the label does not depend on the rows' order.
{% from "stages/resolve/_ids.sql" import by_id %}
{% set id = "linkdb_id" if is_stacked else "left_id" %}
select
    {{ id }} as id,
    first_value(left_id) over (partition by members.cluster order by {{ by_id("left_id") }}) as cluster
    {% if is_stacked %}
    , linkdb_source as source
    {% endif %}
from {{ members }} as members
join {{ data.left_ids }} as left_ids on left_ids.left_record = record
{% if is_stacked %}
join {{ data.left.table }} on linkdb_row = record
{% endif %}
order by {{ "source, " if is_stacked }}{{ by_id(id) }}
