-- One row for each record, with its place in an order that only the values decide. A pair has the earlier on the left.
-- `left_sources` has a bit for each source that is free of duplicates.
{% from "stages/score/_hash.sql" import summed %}
select
    left_records.*,
    cast(row_number() over (order by {{ summed("left", hash) }}, l{{ hash.multipliers | join(", l") }}, {{ "linkdb_key" if unique else "left_record" }}) as integer) as left_place,
    cast({% if unique %}case linkdb_source
        {%- for source in unique %} when {{ source | literal }} then {{ 2 ** loop.index0 }}{% endfor %} else 0 end
        {%- else %}0{% endif %} as bigint) as left_sources
from {{ data.left_records }} as left_records{{ " join (select linkdb_row, linkdb_key, linkdb_source from %s) as sources on linkdb_row = left_record" % data.left.table if unique }}
