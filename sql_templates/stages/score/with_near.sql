-- One row for each left record, with how rare the right records at each near level of these fields are.
select
    {{ kept | join(", ") }}
    {% for i, levels in fields.items() %}
    {% for level in levels %}
    , coalesce(near_{{ i }}.near{{ i }}_{{ level }}, 100000000) as near{{ i }}_{{ level }}
    {% endfor %}
    {% endfor %}
from left_weights
{% for i in fields %}
left join near_{{ i }} on near_{{ i }}.code = l{{ i }}
{% endfor %}
