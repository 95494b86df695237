-- One row for each of a table's, in the types that another database takes. A UUID goes as its 16 bytes.
select
    {% for column, type in types.items() %}
    {% set value = column | name %}
    {{ "unhex(replace(cast(%s as varchar), '-', ''))" % value if type == "UUID" else "cast(%s as %s)" % (value, type) }} as {{ value }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table }}
