{# The records that are still free to link, as the CTEs `l` and `r`. #}
{% macro free(rules, settled, exclusive) -%}
l as (
    select * from {{ rules.left }} where left_record not in (select left_record from {{ settled }})
),
r as (
    select * from {{ rules.right }}
    {% if exclusive %}
    where right_record not in (select right_record from {{ settled }})
    {% endif %}
)
{%- endmacro %}

{% macro agree(rule) %}{% for k in rule.keys %}l{{ k }} = r{{ k }}{{ " and " if not loop.last }}{% endfor %}{% endmacro %}

{# The columns that a rule agrees on, for the side `l` or `r`. #}
{% macro keys(rule, side) %}{% for k in rule.keys %}{{ side }}{{ k }}{{ ", " if not loop.last }}{% endfor %}{% endmacro %}
