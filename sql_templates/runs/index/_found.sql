{% from "stages/score/_compare.sql" import level_name, without_conflict %}

{# From `weighed_records` (asked, cluster, record, weight, and each field's value, level and weight) to the CTE `people_found`.
   A person counts once, by their best record, so their own duplicates are no rivals. #}
{% macro people_found(model, prior, most, least) -%}
best_records as (
    select *, power(2, least(weight / {{ BIT }} + {{ prior | literal }}, {{ MOST_BITS }})) as odds from weighed_records
    where true{{ without_conflict(model) }}
    qualify row_number() over (partition by asked, cluster order by weight desc, record) = 1
),
rivals as (
    select *, row_number() over (partition by asked order by weight desc, cluster) as rank,
        odds / (1 + sum(odds) over (partition by asked)) as probability
    from best_records
),
people_found as (
    select
        asked, rank, cluster, round(probability, 6) as probability, record, weight / {{ BIT }} as weight
        {% for field in model.fields %}
        {% set i = loop.index0 %}
        , value{{ i }} as {{ (field.name ~ "_value") | name }}
        , {{ level_name(i, field) }} as {{ (field.name ~ "_level") | name }}
        , weight{{ i }} / {{ BIT }} as {{ (field.name ~ "_weight") | name }}
        {% endfor %}
    from rivals where rank <= {{ most }} and (rivals.probability >= {{ least | literal }} or rank = 1 and rivals.weight > 0)
)
{%- endmacro %}

{# The value of field i in the index's row `held`. #}
{% macro held_value(profile, i) -%}
{% if profile.form == "text" %}held.left_text{{ i }}
{%- elif profile.form == "date" %}cast(date '1970-01-01' + held.l{{ i }} as varchar)
{%- else %}cast(held.l{{ i }}{{ " / " ~ profile.scale if profile.scale > 1 }} as varchar){% endif %}
{%- endmacro %}

{# Integers are scanned several times faster than text. DuckDB's own hash may change between its versions. #}
{% macro key(text) %}cast(md5_number_lower({{ text }}) >> 40 as integer){% endmacro %}
