{# The members of one of the findings' lists, as the column `item`. `shape` is that of a member, as from_json has it. #}
{% macro items(key, shape) -%}
(select unnest(from_json(findings -> '{{ key }}', '[{{ shape | tojson }}]')) as item from linkdb_findings)
{%- endmacro %}

{% set agreement = {"same": "bigint", "different": "bigint", "missed": "bigint", "extra": "bigint", "neither": "bigint"} %}
{% macro counts(source) %}{% for name in agreement %}{{ source }}.{{ name }}{{ ", " if not loop.last }}{% endfor %}{% endmacro %}
