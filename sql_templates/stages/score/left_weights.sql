-- One row for each left record, with the part of each field's u that its own value sets, in millionths of a bit.
-- p is the share of right records that hold the value, among those with the same parents. Where none does, p is the
-- value's mean share under other parents, or else that of a value which has not been seen.
{% from "stages/score/_bits.sql" import bits %}
{% macro own_m(i, by_code) -%}
{% if by_code %} + case l{{ i }}{% for code, more in by_code.items() %} when {{ code }} then {{ more }}{% endfor %} else 0 end{% endif %}
{%- endmacro %}
with sizes as (
    select
        (select count(*) from {{ data.counted }}) as counted_rows,
        (select count(*) from {{ data.right_records }}) as right_rows
),
chances as (
    select
        l.*, right_rows
        {% for i, chance in chances.items() %}
        , coalesce(own{{ i }}.share, {{ "elsewhere%d.share, " % i if chance.parents }}1e0 / (counted_rows + 1)) as p{{ i }}
        , 1e0 / (coalesce(own{{ i }}.family_n, counted_rows) + 2) as least_q{{ i }}
        {% if chance.plain_shares %}
        , coalesce(plain{{ i }}.share, 1e0 / (counted_rows + 1)) as plain_p{{ i }}
        {% endif %}
        {% endfor %}
    from {{ data.left_records }} as l
    {% for i, chance in chances.items() %}
    left join {{ chance.shares }} as own{{ i }}
        on own{{ i }}.r{{ i }} = l{{ i }}{% for j in chance.parents %} and own{{ i }}.r{{ j }} = l{{ j }}{% endfor %}

    {% if chance.parents %}
    left join (
        select r{{ i }}, sum(n * share) / sum(n) as share from {{ chance.shares }} group by r{{ i }}
    ) as elsewhere{{ i }} on elsewhere{{ i }}.r{{ i }} = l{{ i }}
    left join {{ chance.plain_shares }} as plain{{ i }} on plain{{ i }}.r{{ i }} = l{{ i }}
    {% endif %}
    {% endfor %}
    cross join sizes
),
-- `any_one` is how rare one particular right record is, and `alone` how rare the value is whatever its parents.
rarities as (
    select
        {{ data.left_columns | join(", ") }}, {{ bits("1e0 / right_rows") }} as any_one
        {% for i, chance in chances.items() %}
        , {{ bits("p%d" % i) }}{{ own_m(i, chance.agree_by_code) }} as agree_bits{{ i }}
        , {{ bits("greatest(1 - p%d, least_q%d)" % (i, i)) }}{{ own_m(i, chance.differ_by_code) }} as differ_bits{{ i }}
        {% if chance.plain_shares %}
        , {{ bits("plain_p%d" % i) }} as alone{{ i }}
        {% endif %}
        {% endfor %}
    from chances
)
-- `beside` is the most that a field can add to its first parent.
select *
    {% for i, chance in chances.items() if chance.first_parent_bits %}
    , alone{{ i }} - {{ chance.first_parent_bits }} as beside{{ i }}
    {% endfor %}
from rarities
