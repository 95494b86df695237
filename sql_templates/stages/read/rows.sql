-- One row for each input record, numbered, under the input's own column names.
select
    cast(rowid + 1 as integer) as linkdb_row
    {% for column in columns %}
    , c{{ loop.index0 }} as {{ column | name }}
    {% endfor %}
from {{ stored }}
