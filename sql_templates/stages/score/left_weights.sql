-- One row for each left record, with the part of each field's u that its own value sets.
-- p is the share of right records that hold the value, among those with the same parents. Where none does, p is the
-- value's mean share under other parents, or else that of a value which has not been seen.
{% from "stages/score/_bits.sql" import rarity %}
{% macro category_m(i, by_code) -%}
{% if by_code %} + case l{{ i }}{% for code, bits in by_code.items() %} when {{ code }} then {{ bits }}{% endfor %} else 0 end{% endif %}
{%- endmacro %}
with sizes as (
    select
        (select count(*) from {{ data.counted }}) as counted_rows,
        (select count(*) from {{ data.right_records }}) as right_rows
),
agreeing as (
    select
        l.*, 1e0 / right_rows as one_record
        {% for i, field in frequencies.items() %}
        {% if field.parents %}
        , coalesce(own{{ i }}.share, elsewhere{{ i }}.share, 1e0 / (counted_rows + 1)) as p{{ i }}
        , coalesce(marginal{{ i }}.share, 1e0 / (counted_rows + 1)) as marginal_p{{ i }}
        {% else %}
        , coalesce(own{{ i }}.share, 1e0 / (counted_rows + 1)) as p{{ i }}
        {% endif %}
        , coalesce(own{{ i }}.family_n, counted_rows) as family_n{{ i }}
        {% endfor %}
    from {{ data.left_records }} as l
    {% for i, field in frequencies.items() %}
    left join {{ field.shares }} as own{{ i }}
        on own{{ i }}.code = l{{ i }}{% for j in field.parents %} and own{{ i }}.parent{{ loop.index0 }} = l{{ j }}{% endfor +%}
    {% if field.parents %}
    left join (select code, sum(n * share) / sum(n) as share from {{ field.shares }} group by code) as elsewhere{{ i }}
        on elsewhere{{ i }}.code = l{{ i }}
    left join {{ field.marginal_shares }} as marginal{{ i }} on marginal{{ i }}.code = l{{ i }}
    {% endif %}
    {% endfor %}
    cross join sizes
),
-- q is the chance of not agreeing. By Laplace's rule it is not 0, even if the whole family holds the value.
differing as (
    select *
    {% for i in frequencies %}
    , greatest(1 - p{{ i }}, 1e0 / (family_n{{ i }} + 2)) as q{{ i }}
    {% endfor %}
    from agreeing
),
rarities as (
    select
        {{ data.left_columns | join(", ") }}, {{ rarity("one_record") }} as one_record_bits
        {% for i, field in frequencies.items() %}
        , {{ rarity("p" ~ i) }}{{ category_m(i, field.agree_by_code) }} as agree_bits{{ i }}
        , {{ rarity("q" ~ i) }}{{ category_m(i, field.differ_by_code) }} as differ_bits{{ i }}
        {% if field.parents %}
        , {{ rarity("marginal_p" ~ i) }} as marginal_bits{{ i }}
        {% endif %}
        {% endfor %}
    from differing
)
-- The search needs the most that a field can add to its first parent.
select *
    {% for i, field in frequencies.items() if field.first_parent_bits %}
    , marginal_bits{{ i }} - {{ field.first_parent_bits }} as beyond_parent_bits{{ i }}
    {% endfor %}
from rarities
