-- One row for each level of each field in each context. u, and so the weight, is that of an average left record.
select field, level, cast(given as varchar) as given, cast(value as varchar) as value, m, u, weight
from (values
    {% for row in rows %}
    ({{ row | map("literal") | join(", ") }}){{ "," if not loop.last }}
    {% endfor %}
) as levels(field, level, given, value, m, u, weight)
