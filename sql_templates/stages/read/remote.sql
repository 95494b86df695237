-- One row for each of a query's, in PostgreSQL. Its driver would garble an infinite date, and give money in cents.
select
    {% for column, type in columns %}
    {% set value = "c" ~ loop.index0 %}
    {% if type in ("date", "timestamp", "timestamptz") %}
    case when isfinite({{ value }}) then {{ value }} end
    {% else %}
    {{ value }}{{ "::numeric" if type == "money" }}{{ "::text" if loop.index0 in as_text }}
    {% endif %}
        as {{ column | name }}{{ "," if not loop.last }}
    {% endfor %}
from (
{{ query }}
) as given (c{{ range(columns | length) | join(", c") }})
