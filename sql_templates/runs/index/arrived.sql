-- One row for each record of an update, as `left_rows` would hold it. Those with no id of their own are numbered on.
{% set number = "cast(%d + row_number() over (order by linkdb_row) as integer)" % after %}
{% set id = "cast(%s as varchar)" % (number if own_id == "linkdb_row" else own_id | name) %}
{% set own = {"linkdb_key": (source ~ ":") | literal ~ " || " ~ id, "linkdb_source": source | literal, "linkdb_id": id} if source else {} %}
select
    {{ number }} as linkdb_row
    {% for column, type in types.items() %}
    {% set value = own.get(column) or values.get(column, "null") %}
    , cast_to_type(
        {% if type.endswith(("INT", "INTEGER")) %}
        case when try_cast({{ value }} as double) % 1 <> 0 then error({{ (column ~ " holds whole numbers, and not ") | literal }} || {{ value }}) else {{ value }} end,
        {% else %}
        {{ value }},
        {% endif %}
        (select {{ column | name }} from left_rows limit 0)
    ) as {{ column | name }}
    {% endfor %}
from {{ rows }}
