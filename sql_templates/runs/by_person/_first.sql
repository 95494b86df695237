{# Whether this id is that of a person's first record. #}
{% macro is_first(id, side, sides) -%}
{% if side in sides %}cast({{ id }} as varchar) in (select cluster from clusters where side = {{ side | literal }}){% else %}true{% endif %}
{%- endmacro %}
