-- One row for each record of each table.
select cast(row_number() over (order by linkdb_part, linkdb_own_row) as integer) as linkdb_row, * exclude (linkdb_part, linkdb_own_row)
from (
{% for part in parts %}
    select
        {{ loop.index }} as linkdb_part, linkdb_row as linkdb_own_row,
        {{ part.source | literal }} || ':' || cast({{ part.id | name }} as varchar) as linkdb_key,
        {{ part.source | literal }} as linkdb_source, cast({{ part.id | name }} as varchar) as linkdb_id
        {% for column in columns %}
        , cast({{ part.columns.get(column, "null") }} as varchar) as {{ column | name }}
        {% endfor %}
    from {{ part.rows }}
    {{ "union all" if not loop.last }}
{% endfor %}
) as parts
