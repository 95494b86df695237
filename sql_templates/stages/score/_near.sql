{# The table `counts`: each value of field i on either side, with the right records that hold it. #}
{% macro counts(i, records) -%}
counts as (
    select code, sum(n) as n, max(is_left) as is_left, sum(sum(n)) over () as total
    from (
        select r{{ i }} as code, 1 as n, 0 as is_left from {{ records }}
        union all
        select l{{ i }}, 0, 1 from left_records
    ) as both_sides
    where code is not null
    group by 1
)
{%- endmacro %}

{# A share of none is one that limits no weight. #}
{% macro bits(share) %}cast(round(-1e6 * ln(greatest({{ share }}, 1e-30)) / ln(2)) as integer){% endmacro %}
