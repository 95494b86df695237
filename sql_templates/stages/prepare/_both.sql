{# The records of every side as one table, with the left's names for these fields. #}
{% macro both(data, fields) -%}
(
{% for side in data.sides %}
    select {% for i in fields %}{{ side[0] }}{{ i }} as l{{ i }}{{ ", " if not loop.last }}{% endfor %} from {{ data.records(side) }}
    {{ "union all" if not loop.last }}
{% endfor %}
) as records
{%- endmacro %}
