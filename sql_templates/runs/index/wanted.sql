-- One row, with each value of a list read as stages/prepare reads a table's.
{% from "stages/prepare/_dates.sql" import dated %}
{% from "stages/prepare/_readings.sql" import as_number, compact, folded, is_blank, spelled %}
{# Its text, or else its code. #}
{% macro wanted_value(i, field, profile, reading, last_year) -%}
{% set own = "(select text from normals where field = %d)" % i %}
{% if profile.form == "date" %}
(with {{ dated(own, reading.last_year or last_year, reading.months) }}
        {% set unclear = (field.name ~ ": the order of day and month is not clear. Write the date as 1980-03-24") | literal %}
        {% set ordered = reading.order or "case when dmy <> mdy then error(%s) end" % unclear %}
        select cast(coalesce(plain, {{ ordered }}, dmy, mdy) - date '1970-01-01' as integer) from dated)
{%- elif profile.form == "number" %}
(select try_cast({{ as_number("text", reading.decimal) }} * {{ profile.scale }} as bigint) from {{ own }})
{%- else %}
(select nullif({{ spelled(field.kind, "text", "text") }}, '') from (select text, {{ as_number("text", reading.decimal) }} as value from {{ own }}))
{%- endif %}
{%- endmacro %}
with replaced as (
    select field, case
        {% for field in model.fields %}
        {% set i = loop.index0 %}
        {% for old, new in (dict.fromkeys(field.placeholders + field.spelling.missing, "").items() | list) + (field.spelling.recode.items() | list) %}
        when field = {{ i }} and lower(trim(written)) = lower({{ old | string | literal }}) then {{ new | string | literal }}
        {% endfor %}
        {% endfor %}
        when written in ('nan', 'NaT') then null else written end as written
    from (select unnest(range({{ model.fields | length }})) as field, unnest({{ values }}) as written) as given
),
normals as materialized (
    select field, text from (
        select field, {{ compact("folded") }} as text from (select field, {{ folded("written") }} as folded from replaced) as folds
    ) as texts
    where not {{ is_blank("text") }}
)
select
    {% for field in model.fields %}
    {{ wanted_value(loop.index0, field, profiles[loop.index0], readings[loop.index0], last_year) }}
        as wanted{{ loop.index0 }}{{ "," if not loop.last }}
    {% endfor %}
