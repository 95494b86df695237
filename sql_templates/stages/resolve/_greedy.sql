{# Whether a pair ranks first for each record that can have only one partner. #}
{% macro is_first(records) -%}
{% for record in records %}position = min(position) over (partition by {{ record }}){{ " and " if not loop.last }}{% endfor %}
{%- endmacro %}

{# How many of those records the last round linked. #}
{% macro taken(records) -%}
0{% for record in records %} + max(cast(wins as integer)) over (partition by {{ record }}){% endfor %}
{%- endmacro %}
