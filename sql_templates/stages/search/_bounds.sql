{% from "stages/score/_weights.sql" import term %}

{# The greatest of a bound's terms. #}
{% macro best(each) -%}
cast({% if each.terms | length > 1 %}greatest{% endif %}(
    {%- for one in each.terms %}{{ term(one) }}{{ ", " if not loop.last }}{% endfor %}) as bigint)
{%- endmacro %}

{# The most that one field can weigh for a left record. #}
{% macro bound(each) -%}
case when l{{ each.field }} is null then {{ each.if_missing }} else {{ best(each) }} end
{%- endmacro %}

{# What a pair must weigh: its left record's own floor, or the plan's if that was raised. #}
{% macro least_weight(plan) %}{% if plan.floor is none %}floor{% else %}greatest(floor, {{ plan.floor }}){% endif %}{% endmacro %}
