{# The weights of pairs, from the terms of linkdb/stages/score/weights.py. #}

{% from "stages/score/_bits.sql" import rarity %}
{% from "stages/score/_compare.sql" import gap, level_of, measures, with_neighbours %}
{% from "stages/score/_lookalikes.sql" import discounted %}

{% macro added(sum) %}{{ sum.constant }}{% if sum.column %} + {{ sum.column }}{% endif %}{% endmacro %}

{# log2(m / u), or the lowest of its caps. #}
{% macro term(term) -%}
{% if term.sums | length > 1 %}
least({% for sum in term.sums %}{{ added(sum) }}{{ ", " if not loop.last }}{% endfor %})
{%- else %}
{{ added(term.base) }}
{%- endif %}
{%- endmacro %}

{% macro by_level(i, terms) -%}
case level{{ i }}{% for each in terms %} when {{ loop.index0 }} then {{ term(each) }}{% endfor %} else 0 end
{%- endmacro %}

{# A pair takes the first case that holds for it. #}
{% macro by_case(i, cases) -%}
{% if cases | length > 1 %}
case
        {% for case in cases[:-1] %}
        when level{{ case.given }} >= {{ case.level }} then {{ by_level(i, case.terms) }}
        {% endfor %}
        else {{ by_level(i, cases[-1].terms) }}
    end
{%- else %}
{{ by_level(i, cases[0].terms) }}
{%- endif %}
{%- endmacro %}

{% macro missing_or_differs(ancestor) %}level{{ ancestor.field }} in (-1, {{ ancestor.differs }}){% endmacro %}

{# What field i adds by agreeing where its parents do not. With its ancestors, it is at least as rare as it is alone. #}
{% macro inherited(i, fallback) -%}
case when level{{ i }} = 0{% for j in fallback.earlier_siblings %} and level{{ j }} <> 0{% endfor %} then case
        {% if fallback.parent_chain %}
        when {% for j in fallback.parent_chain %}level{{ j }} < 0{{ " and " if not loop.last }}{% endfor +%}
            then marginal_bits{{ i }} - agree_bits{{ i }}
        {% endif %}
        {% if fallback.parents %}
        when {% for parent in fallback.parents %}{{ missing_or_differs(parent) }}{{ " or " if not loop.last }}{% endfor +%}
            then greatest(0, cast(marginal_bits{{ i }} as bigint) - agree_bits{{ i }}
                {% for ancestor in fallback.ancestors %}
                - case when {{ missing_or_differs(ancestor) }} then 0 else {{ ancestor.marginal_bits }} end
                {% endfor %}
            )
        {% endif %}
        else 0 end
    else 0 end
{%- endmacro %}

{# What a fit reads of a scored pair: each field's level and weight, and the gap in those of `gaps`. #}
{% macro levels_and_gaps(scorer, gaps) -%}
{% for i in range(scorer.comparisons | length) %}, level{{ i }}, weight{{ i }}{% endfor %}
{% for i in gaps %}, {{ gap(i) }} as gap{{ i }}{% endfor %}
{%- endmacro %}

{# Adds levels and weights to the rows of `pairs`, as the table `scored`. Those whose fields weigh under `floor` may be
   left out. #}
{% macro scored(pairs, scorer, floor=none) -%}
measured as (
    select *
    {% for comparison in scorer.comparisons %}
    {{- measures(comparison.measured) -}}
    {% endfor %}
    from {{ pairs }}
),
levelled as (
    select measured.*
    {% for comparison in scorer.comparisons %}
    , {{ level_of(loop.index0, comparison.bands, comparison.similarities) }} as level{{ loop.index0 }}
    {% endfor %}
    {% for i in scorer.neighbours %}
    , {{ rarity("neighbours" ~ i ~ ".rivals") }} as rival_bits{{ i }}
    {% endfor %}
    from measured
    {% for i, table in scorer.neighbours.items() %}
    {{ with_neighbours(i, table) }}
    {% endfor %}
),
weighed as (
    select *
    {% for comparison in scorer.comparisons %}
    , {{ by_case(loop.index0, comparison.cases) }}
    {% if comparison.fallback %}
    + {{ inherited(loop.index0, comparison.fallback) }}
    {% endif %}
    as weight{{ loop.index0 }}
    {% endfor %}
    from levelled
),
summed as (
    select *, cast(0 as bigint){% for i in range(scorer.comparisons | length) %} + weight{{ i }}{% endfor %} as fields_weight
    from weighed
),
{% if scorer.lookalikes %}
{{ discounted("summed", scorer.lookalikes, floor) }},
scored as (select *, fields_weight - discount as weight from discounted)
{% else %}
scored as (select *, fields_weight as weight, 0 as discount, cast(null as integer) as lookalike from summed)
{% endif %}
{%- endmacro %}
