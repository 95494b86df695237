-- One row for each left record, with the part of each field's u that its value sets, in millionths of a bit.
-- The value's share is p. Where no right record holds it under the same parents, p is its mean under other parents.
-- `any_one` is how rare one particular right record is, and `beside` the most that a field can add to its first parent.
{% macro bits(share) %}cast(round(-1e6 * ln({{ share }}) / ln(2)) as integer){% endmacro %}
{% macro own_m(i, bits) -%}
{% if bits %} + case l{{ i }}{% for code in bits %} when {{ code }} then {{ bits[code] }}{% endfor %} else 0 end{% endif %}
{%- endmacro %}
{% set unseen = "1e0 / (" ~ counted_rows ~ " + 1)" %}
select *{% for i, first in firsts.items() %}, alone{{ i }} - {{ first }} as beside{{ i }}{% endfor %}

from (
select
    l.*, {{ bits("1e0 / " ~ right_rows) }} as any_one
    {% for i, parents in counted.items() %}
    {% set p = "coalesce(own" ~ i ~ ".share, " ~ ("mean" ~ i ~ ".share, " if parents else "") ~ unseen ~ ")" %}
    , {{ bits(p) }}{{ own_m(i, categories[i].same) }} as same{{ i }}
    , {{ bits("greatest(1 - " ~ p ~ ", 1e0 / (coalesce(own" ~ i ~ ".family_n, " ~ counted_rows ~ ") + 2))") }}
        {{- own_m(i, categories[i].other) }} as other{{ i }}
    {% endfor %}
    {% for i in heirs %}
    , {{ bits("coalesce(alone_" ~ i ~ ".share, " ~ unseen ~ ")") }} as alone{{ i }}
    {% endfor %}
from left_records as l
{% for i, parents in counted.items() %}
left join shares_{{ i }} as own{{ i }}
    on own{{ i }}.r{{ i }} = l{{ i }}{% for p in parents %} and own{{ i }}.r{{ p }} = l{{ p }}{% endfor %}

{% if parents %}
left join (select r{{ i }}, sum(n * share) / sum(n) as share from shares_{{ i }} group by r{{ i }}) as mean{{ i }}
    on mean{{ i }}.r{{ i }} = l{{ i }}
{% endif %}
{% endfor %}
{% for i in heirs %}
left join alone_{{ i }} on alone_{{ i }}.r{{ i }} = l{{ i }}
{% endfor %}
) as rarities
