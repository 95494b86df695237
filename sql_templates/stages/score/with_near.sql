-- One row for each left record, with how rare the right records at each near level of these fields are. A value that
-- has none gets 100 bits, which limits no weight.
select
    records.*{% if outdated %} exclude ({{ outdated | join(", ") }}){% endif +%}
    {% for i, counted in near.items() %}
    {% for column in counted.columns %}
    , coalesce(counts{{ i }}.{{ column }}, {{ 100 * BIT }}) as {{ column }}
    {% endfor %}
    {% endfor %}
from {{ records }} as records
{% for i, table in counts.items() %}
left join {{ table }} as counts{{ i }} on counts{{ i }}.code = l{{ i }}
{% endfor %}
