-- One row for each usable value of a field in each table, with what it means.
{% from "stages/prepare/_readings.sql" import as_number, is_word_marker %}
{% from "stages/prepare/_dates.sql" import dated %}
{% macro by_side() -%}
case side{% for reading in encoding.readings.values() %} when {{ loop.index0 }} then {{ caller(reading) }}{% endfor %} end
{%- endmacro %}
with present as (
    select * from {{ texts }}
    where not {% call(reading) by_side() %}{{ "written in (" ~ reading.markers | map("literal") | join(", ") ~ ")" if reading.markers else "false" }}{% endcall %}

),
{% if encoding.kind == "date" %}
{{ dated("present", encoding.last_year, encoding.months) }},
days as (
    select *, {% call(reading) by_side() -%}
        {% if reading.epoch %}
        date {{ reading.epoch | literal }} + try_cast(floor(case when abs({{ as_number("text", reading.decimal) }}) < 1e5 then {{ as_number("text", reading.decimal) }} end) as integer)
        {%- else %}coalesce(plain, {{ reading.order or "null" }}){% endif %}
        {%- if reading.local_midnights %} + case when regexp_matches(text, '[ t][12][0-9]:[0-9:.]+[+]00$') then 1 else 0 end{% endif %}
    {%- endcall %} as day
    from dated
),
-- A first or last day of the year that is far commoner than any other date stands in for those that are unknown.
spikes as (
    select side, day from (
        select side, day, sum(n) as n, lead(sum(n)) over (partition by side order by sum(n) desc) as next_n,
            row_number() over (partition by side order by sum(n) desc) as position
        from days where day is not null group by side, day
    ) as commonest
    where position = 1 and n >= 10 * next_n and (month(day) * 100 + day(day)) in (101, 1231)
    {% if encoding.source.kept %}
        and cast(day as varchar) not in ({{ encoding.source.kept | map("literal") | join(", ") }})
    {% endif %}
),
meanings as (
    select days.*, day as value from days
    where year(day) between 1000 and 2900 and not exists (select 1 from spikes where spikes.day = days.day)
        and cast(day as varchar) not in ({{ encoding.placeholders | map("literal") | join(", ") }})
)
{% else %}
meanings as (
    select *, {% call(reading) by_side() %}{{ as_number("text", reading.decimal) }}{% endcall %} as value from present
)
{% endif %}
select side, {% for side in encoding.readings %}{{ side }}_raw, {% endfor %}n, written, text, value
from meanings
{% if encoding.kind == "number" or are_numbers %}
where value is not null{{ " or not " ~ are_numbers if are_numbers is string }}
{% endif %}
