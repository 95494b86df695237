{% from "stages/prepare/_readings.sql" import plain_id %}

{# Failing an exact match, 7, 007 and 7.0 are the same id, so long as only one record has it. #}
{% macro plain_ids(ids, side) -%}
select {{ plain_id("trim(cast(" ~ side ~ "_id as varchar))") }} as id, min({{ side }}_record) as record
from {{ ids }} group by 1 having count(*) = 1
{%- endmacro %}

{# The file of decisions, with the records that it names, as the CTE `named`. #}
{# With the column `dispute`, an unsure row counts as the decision that is waiting there to be settled. #}
{% macro named(file, data, dispute) -%}
{% set written = "lower(trim(coalesce(cast(decision as varchar), '')))" %}
{% for side in ("left", "right") %}
{{ side }}_plain as ({{ plain_ids(data.ids_of(side), side) }}),
{% endfor %}
named as (
    select
        {% for side in ("left", "right") %}
        cast(d.{{ side }}_id as varchar) as {{ side }}_id, coalesce({{ side }}_record, {{ side }}_plain.record) as {{ side }}_record,
        {% endfor %}
        {% if dispute %}
        case when {{ written }} = 'unsure' then regexp_extract(cast({{ dispute | name }} as varchar), '^(match|non-match) by ', 1)
            else {{ written }} end as decision
        {% else %}
        {{ written }} as decision
        {% endif %}
    from {{ file }} as d
    {% for side in ("left", "right") %}
    left join {{ data.ids_of(side) }} as {{ side }}_ids on cast({{ side }}_ids.{{ side }}_id as varchar) = cast(d.{{ side }}_id as varchar)
    left join {{ side }}_plain on {{ side }}_plain.id = {{ plain_id("trim(cast(d." ~ side ~ "_id as varchar))") }}
    {% endfor %}
)
{%- endmacro %}
