-- One row for each stored row that holds anything, in order, with the columns at some places.
{% from "stages/read/_cells.sql" import is_empty %}
select
    {% for place in places %}
    {% if loop.index0 in as_text %}cast(c{{ place }} as varchar){% else %}c{{ place }}{% endif %} as c{{ loop.index0 }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table }}
where not (
{{ is_empty(width) }}
)
order by rowid
