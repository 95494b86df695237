{% from "stages/score/_bits.sql" import rarity %}

{# The table `counts`: each value of field i on either side, with the right records that hold it. #}
{% macro counts(data, i) -%}
counts as (
    select code, sum(n) as n, max(is_left) as is_left, sum(sum(n)) over () as total
    from (
        select r{{ i }} as code, 1 as n, 0 as is_left from {{ data.counted }}
        union all
        select l{{ i }}, 0, 1 from {{ data.left_records }}
    ) as both_sides
    where code is not null
    group by 1
)
{%- endmacro %}

{# The table `shares` as rarities, in each level's column. A share of 0 becomes one so small that it limits no weight. #}
{% macro near_bits(columns) -%}
select code
    {% for level, column in columns.items() %}
    , {{ rarity(at_least_tiny(level)) }} as {{ column }}
    {% endfor %}
from shares
{%- endmacro %}

{% macro at_least_tiny(level) %}greatest(share{{ level }}, 1e-30){% endmacro %}
