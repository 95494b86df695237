-- One row for each record, with its place in an order that only the values decide. A pair has the earlier on the left.
-- `left_sources` has a bit for each source that is free of duplicates.
{% from "stages/score/_hash.sql" import summed %}
select
    left_records.*,
    cast(row_number() over (
        order by {{ summed("left", hash) }}, l{{ hash.multipliers | join(", l") }}, {{ "linkdb_key" if source_bits else "left_record" }}
    ) as integer) as left_place,
    {% if source_bits %}
    cast(case linkdb_source
        {% for source, bit in source_bits.items() %}
        when {{ source | literal }} then {{ bit }}
        {% endfor %}
        else 0 end as bigint) as left_sources
    {% else %}
    cast(0 as bigint) as left_sources
    {% endif %}
from {{ data.left_records }} as left_records
{% if source_bits %}
join (select linkdb_row, linkdb_key, linkdb_source from {{ data.left.table }}) as sources on linkdb_row = left_record
{% endif %}
