-- One row for each {{ side }} record, numbered, with its id and the columns that are compared.
{% set number = "cast(row_number() over (" ~ ("order by " ~ id | name if id else "") ~ ") as integer)" %}
select
    {{ number }} as linkdb_row, {{ id | name if id else number }} as {{ kept_as }}
    {% for column, kind in columns.items() %}
    , {{ "cast(" ~ column | name ~ " as varchar)" if kind == "VARCHAR" else column | name }} as {{ column | name }}
    {% endfor %}
from {{ side }}_input
