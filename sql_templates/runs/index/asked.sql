-- One row for each record that is to be found, in the run's columns.
select
    linkdb_row
    {% for column in types if not column.startswith("linkdb_") %}
    , {{ values.get(column, "cast(null as varchar)") }} as {{ column | name }}
    {% endfor %}
from {{ rows }}
