{# A side's codes for some fields: `l0, l3` or `r0, r3`. #}
{% macro codes(side, fields) %}{% for i in fields %}{{ side[0] }}{{ i }}{{ ", " if not loop.last }}{% endfor %}{% endmacro %}

{% macro all_agree(fields) %}{% for i in fields %}l{{ i }} = r{{ i }}{{ " and " if not loop.last }}{% else %}true{% endfor %}{% endmacro %}
