{# A value's words, each with a space on either side of it. #}
{% macro words(value) -%}
' ' || replace(trim(replace(replace(lower(cast({{ value }} as varchar)), ',', ' '), '  ', ' ')), ' ', '  ') || ' '
{%- endmacro %}

{% macro without(whole, parts) -%}
nullif(trim({{ "replace(" * parts | length }}{{ whole }}{% for part in parts %}, coalesce({{ part }}, ''), ''){% endfor %}), '')
{%- endmacro %}
