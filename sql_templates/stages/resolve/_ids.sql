{# Ids in the order that people expect: 2 before 10, whether they are held as numbers or as text. #}
{% macro by_id(column) -%}
case when typeof({{ column }}) = 'BIGINT' or regexp_matches(cast({{ column }} as varchar), '^-?[0-9]+$') then try_cast({{ column }} as decimal(38, 0)) end, {{ column }}
{%- endmacro %}
