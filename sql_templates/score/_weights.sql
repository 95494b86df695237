{# The comparison of a left record's codes l0, l1, ... with a right record's r0, r1, ... #}

{% from "score/_likeness.sql" import alike, measures %}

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
{% if term.ceiling %}
least({{ bits }}, {{ term.ceiling[0] }} + {{ "least(" ~ term.ceiling[1] ~ ", " ~ right_bits ~ ")" if right_bits else term.ceiling[1] }})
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

{# What a fit reads of a scored pair, besides its weight: each field's level, and the gap in those of `gaps`. #}
{% macro levels_and_gaps(fields, gaps) -%}
{% for i in range(fields) %}, level{{ i }}{% endfor %}{% for i in gaps %}, cast(r{{ i }} as bigint) - l{{ i }} as gap{{ i }}{% endfor %}
{%- endmacro %}

{# Adds levels and weights to the rows of `pairs`, as the table `scored`. #}
{% macro scored(pairs, comparisons) -%}
measured as (
    select *
    {% for each in comparisons %}
    {{- measures(loop.index0, each.likes) -}}
    {% endfor %}
    from {{ pairs }}
),
levelled as (
    select *
    {% for each in comparisons %}
    , {{ level(loop.index0, each) }} as level{{ loop.index0 }}
    {% endfor %}
    from measured
),
weighed as (
    select *
    {% for each in comparisons %}
    {% set i = loop.index0 %}
    , {{ weight(i, each.cases) }}
    {% if each.lineage %}
        + case when level{{ i }} = 0 and level{{ each.lineage | join(" < 0 and level") }} < 0{% for j in each.elders %} and level{{ j }} <> 0{% endfor %}

            then alone{{ i }} - same{{ i }} else 0 end
    {% endif %}
        as weight{{ i }}
    {% endfor %}
    from levelled
),
scored as (
    select *, cast(0 as bigint){% for i in range(comparisons | length) %} + weight{{ i }}{% endfor %} as weight
    from weighed
)
{%- endmacro %}
