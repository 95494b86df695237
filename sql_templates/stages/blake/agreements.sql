-- One row{{ " for each left value" if by_value }}: the pairs that agree on all the other fields, and how many agree on this one too.
{% from "stages/score/_columns.sql" import codes %}
with families as (
    select {% for j in others %}r{{ j }}, {% endfor %}sum(n) as n
    from {{ cells.right }} as cells where r{{ i }} is not null
    {% if others %}
    group by {{ codes("right", others) }}
    {% endif %}
)
select {% if by_value %}l{{ i }}, {% endif %}coalesce(sum(families.n), 0) as pairs, coalesce(sum(cells.n), 0) as agreeing
from families
join {{ cells.left }} on l{{ i }} is not null{% for j in others %} and families.r{{ j }} = l{{ j }}{% endfor +%}
left join {{ cells.right }} as cells on cells.r{{ i }} = l{{ i }}{% for j in others %} and cells.r{{ j }} = l{{ j }}{% endfor +%}
{% if by_value %}
group by l{{ i }}
{% endif %}
