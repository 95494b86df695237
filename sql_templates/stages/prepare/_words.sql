{# A value's words, each with a space on either side of it. #}
{% macro words(value) -%}
' ' || replace(trim(replace(replace(lower(cast({{ value }} as varchar)), ',', ' '), '  ', ' ')), ' ', '  ') || ' '
{%- endmacro %}

{# What is left of the words `whole` once those of each part are taken out, or null if nothing is. #}
{% macro without(whole, parts) -%}
nullif(trim({% for part in parts %}replace({% endfor %}{{ whole }}{% for part in parts %}, coalesce({{ part }}, ''), ''){% endfor %}), '')
{%- endmacro %}
