{# The comparison of a left record's codes l0, l1, ... with a right record's r0, r1, ... #}

{% from "stages/score/_likeness.sql" import alike, measures %}
{% from "stages/score/_lookalikes.sql" import discounted %}

{# Whether field i is at `level` or better. Null where a side is missing. #}
{% macro within(i, each, level) -%}
{% if level == 0 %}l{{ i }} = r{{ i }}
{%- elif each.likes %}(l{{ i }} = r{{ i }}{% for like in each.likes[:level] %} or {{ alike(i, like) }}{% endfor %})
{%- else %}(l{{ i }} = r{{ i }} or cast(r{{ i }} as bigint) - l{{ i }} between {{ each.bands[level - 1] | join(" and ") }})
{%- endif %}
{%- endmacro %}

{% macro level(i, each) -%}
case when l{{ i }} = r{{ i }} then 0 when l{{ i }} is null or r{{ i }} is null then -1
    {%- for band in each.bands %} when cast(r{{ i }} as bigint) - l{{ i }} between {{ band | join(" and ") }} then {{ loop.index }}{% endfor %}
    {%- for like in each.likes %} when {{ alike(i, like) }} then {{ loop.index }}{% endfor %}
 else {{ each.bands | length + each.likes | length + 1 }} end
{%- endmacro %}

{# log2(m / u), in millionths of a bit. The part of u that depends on the value is a column of the left record. #}
{% macro term(term, right_bits=none) -%}
{% set bits = term.constant ~ (" + " ~ term.column if term.column else "") %}
{% if term.ceiling or term.own %}
least({{ bits }}
    {%- if term.ceiling %}, {{ term.ceiling[0] }} + {{ "least(" ~ term.ceiling[1] ~ ", " ~ right_bits ~ ")" if right_bits else term.ceiling[1] }}{% endif %}
    {%- if term.own %}, {{ term.own | join(" + ") }}{% endif %})
{%- else %}
{{ "least(" ~ bits ~ ", 0)" if term.capped else bits }}
{%- endif %}
{%- endmacro %}

{% macro by_level(i, terms) -%}
case level{{ i }}{% for each in terms %} when {{ loop.index0 }} then {{ term(each, "right_bits" ~ i) }}{% endfor %} else 0 end
{%- endmacro %}

{% macro weight(i, cases) -%}
{% if cases | length > 1 %}
case
    {% for case in cases[:-1] %}
        when level{{ case.given }} >= {{ case.level }} then {{ by_level(i, case.terms) }}
    {% endfor %}
        else {{ by_level(i, cases[-1].terms) }} end
{%- else %}
{{ by_level(i, cases[0].terms) }}
{%- endif %}
{%- endmacro %}

{# What field i adds by agreeing where its parents do not. With its ancestors, it is at least as rare as it is alone. #}
{% macro inherited(i, each) -%}
case when level{{ i }} = 0{% for j in each.earlier_siblings %} and level{{ j }} <> 0{% endfor %} then case
    {% if each.lineage %}
            when level{{ each.lineage | join(" < 0 and level") }} < 0 then alone{{ i }} - agree_bits{{ i }}
    {% endif %}
    {% if each.ancestors %}
            when false{% for a in each.ancestors if a.is_parent %} or level{{ a.field }} in (-1, {{ a.differs }}){% endfor %}

            then greatest(0, cast(alone{{ i }} as bigint) - agree_bits{{ i }}
                {%- for a in each.ancestors %} - case when level{{ a.field }} in (-1, {{ a.differs }}) then 0 else {{ a.alone }} end{% endfor %})
    {% endif %}
        else 0 end else 0 end
{%- endmacro %}

{# What a fit reads of a scored pair: each field's level and weight, and the gap in those of `gaps`. #}
{% macro levels_and_gaps(fields, gaps) -%}
{% for i in range(fields) %}, level{{ i }}, weight{{ i }}{% endfor %}{% for i in gaps %}, cast(r{{ i }} as bigint) - l{{ i }} as gap{{ i }}{% endfor %}
{%- endmacro %}

{# Adds levels and weights to the rows of `pairs`, as the table `scored`. Those whose fields weigh under `floor` may be
   left out. #}
{% macro scored(pairs, scorer, floor=none) -%}
measured as (
    select *
    {% for each in scorer.comparisons %}
    {{- measures(loop.index0, each.likes) -}}
    {% endfor %}
    from {{ pairs }}
),
levelled as (
    select *
    {% for each in scorer.comparisons %}
    , {{ level(loop.index0, each) }} as level{{ loop.index0 }}
    {% endfor %}
    from measured
),
weighed as (
    select *
    {% for each in scorer.comparisons %}
    {% set i = loop.index0 %}
    , {{ weight(i, each.cases) }}
    {% if each.lineage or each.ancestors %}
        + {{ inherited(i, each) }}
    {% endif %}
        as weight{{ i }}
    {% endfor %}
    from levelled
),
summed as (
    select *, cast(0 as bigint){% for i in range(scorer.comparisons | length) %} + weight{{ i }}{% endfor %} as fields_weight
    from weighed
),
{% if scorer.lookalikes %}
{{ discounted("summed" if floor is none else "summed where fields_weight >= " ~ floor, scorer.lookalikes) }},
scored as (select *, fields_weight - discount as weight from discounted)
{% else %}
scored as (select *, fields_weight as weight, 0 as discount, cast(null as integer) as lookalike from summed)
{% endif %}
{%- endmacro %}
