-- One row for each record, as the right-hand side of a pair.
select
    {% for left, right in columns.items() %}
    {{ left }} as {{ right }}{{ "," if not loop.last }}
    {% endfor %}
from {{ records }}
