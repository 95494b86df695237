{# A value as text. A date that is typed as a time does not show its midnight. #}
{% macro shown(value) -%}
regexp_replace(cast({{ value }} as varchar), '^([0-9]{4}-[0-9]{2}-[0-9]{2}) 00:00:00(?:[+]00)?$', '\1')
{%- endmacro %}

{# The rows of a table of pairs that a record is the left of. Among duplicates it may be either, and is shown as the left. #}
{% macro pairs_of(id, table, duplicates) -%}
(
    select * from {{ table }} where cast(left_id as varchar) = {{ id | literal }}
    {% if duplicates %}
    union all
    select * replace (right_id as left_id, left_id as right_id) from {{ table }} where cast(right_id as varchar) = {{ id | literal }}
    {% endif %}
)
{%- endmacro %}
