-- One row for each record of an update, as `left_rows` would hold it.
{% set own = {"linkdb_source": source | literal, "linkdb_id": own_id | name} if source else {} %}
select
    cast({{ after }} + row_number() over (order by linkdb_row) as integer) as linkdb_row
    {% for column, type in types.items() %}
    {% if source and column == "linkdb_key" %}
    , {{ source | literal }} || ':' || cast({{ own_id | name }} as varchar) as linkdb_key
    {% else %}
    , cast_to_type({{ own.get(column) or values.get(column, "null") }}, (select {{ column | name }} from left_rows limit 0)) as {{ column | name }}
    {% endif %}
    {% endfor %}
from {{ rows }}
