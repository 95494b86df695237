{# The records that are still free to link, as the tables `l` and `r`. #}
{% macro free(rules, settled, exclusive) -%}
l as (
    select * from {{ rules.left }} where left_record not in (select left_record from {{ settled }})
),
r as (
    select * from {{ rules.right }}{{ " where right_record not in (select right_record from %s)" % settled if exclusive }}
)
{%- endmacro %}

{% macro agree(rule) %}{% for k in rule.keys %}l{{ k }} = r{{ k }}{{ " and " if not loop.last }}{% endfor %}{% endmacro %}
