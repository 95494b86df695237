-- One row for each record of a side, with the text of these fields. On the right, also how rare that value is.
{% from "stages/score/_bits.sql" import log2 %}
{% from "stages/score/_texts.sql" import text, looked_up %}
select
    records.*
    {% for i in fields %}
    , {{ text(data, side, i) }} as {{ side }}_text{{ i }}{% if side == "right" %}, right_bits{{ i }}{% endif +%}
    {% endfor %}
from {{ records }} as records
{% for i in fields %}
{{ looked_up(data, side, i) }}
{%- if side == "right" %}
left join (
    select r{{ i }} as code, cast(round({{ log2("sum(count(*)) over () / count(*)") }}) as integer) as right_bits{{ i }}
    from {{ data.counted }} where r{{ i }} is not null group by r{{ i }}
) as counts{{ i }} on counts{{ i }}.code = r{{ i }}
{% endif %}
{% endfor %}
