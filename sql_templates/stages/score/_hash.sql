{# A hash of a record's codes, from 0 to 2^31, that is the same on every engine. #}
{% set prime = 2147483647 %}

{% macro summed(side, hash) -%}
abs({{ hash.salt }}
    {%- for i, multiplier in hash.multipliers.items() %} + (coalesce({{ side[0] }}{{ i }}, -1) % {{ prime }}) * cast({{ multiplier }} as bigint){% endfor %}) % {{ prime }}
{%- endmacro %}

{% macro cubed(total) %}((({{ total }}) * ({{ total }})) % {{ prime }} * ({{ total }})) % {{ prime }}{% endmacro %}
