-- One row for each record, as the right-hand side of a pair.
select
    {% for column in columns %}
    {{ column }} as {{ "right" ~ column[4:] if column.startswith("left_") else "r" ~ column[1:] }}{{ "," if not loop.last }}
    {% endfor %}
from {{ records }}
