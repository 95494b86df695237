{# Whether a stored row holds nothing but spaces. Trimming is slow, and most values do not start with one. #}
{% macro is_empty(width) -%}
{% for i in range(width) %}
    {{ "and " if not loop.first }}case when c{{ i }} is null then true when typeof(c{{ i }}) <> 'VARCHAR' or cast(c{{ i }} as varchar) >= '!' then false
        else trim(cast(c{{ i }} as varchar)) = '' end
{% endfor %}
{%- endmacro %}
