{# One row for each table: the share of its values that show each sign of another spelling than the run's. #}
{% from "stages/prepare/_readings.sql" import as_number, is_word_marker %}
{% from "stages/prepare/_dates.sql" import dated %}
{% macro share(test) %}sum(case when {{ test }} then n else 0 end) / sum(n){% endmacro %}
{% macro by_side() -%}
case side{% for reading in spelled.encoding.readings.values() %} when {{ loop.index0 }} then {{ caller(reading) }}{% endfor %} end
{%- endmacro %}
{% set real = "not " ~ is_word_marker("text") %}
with numbers as (
    select *, {{ as_number("text", ".") }} as point, {{ as_number("text", ",") }} as comma from {{ texts }}
),
{% if spelled.encoding.kind == "date" %}
{{ dated("numbers", spelled.encoding.last_year, spelled.encoding.months) }},
{% endif %}
readings as (
    select
        *,
        {% if spelled.encoding.kind == "date" %}
        {% call(r) by_side() %}{{ "abs(coalesce(point, comma)) < 1e5" if r.epoch else "coalesce(plain, " ~ (r.order or "null") ~ ") is not null" }}{% endcall %} as is_read
        {% else %}
        {% call(r) by_side() %}{{ "point" if r.decimal == "." else "comma" }}{% endcall %} as number,
        {% call(r) by_side() %}{{ "comma" if r.decimal == "." else "point" }}{% endcall %} as other,
        {% call(r) by_side() %}written in ({{ (spelled.software_markers | reject("in", r.markers) | list or [""]) | map("literal") | join(", ") }}){% endcall %} as is_name
        {% endif %}
    from {{ "dated" if spelled.encoding.kind == "date" else "numbers" }}
)
select
    side
    {% if spelled.encoding.kind == "date" %}
    , greatest({% for order in ("dmy", "mdy", "ymd") %}{{ share("coalesce(plain, " ~ order ~ ") is not null") }}{{ ", " if not loop.last }}{% endfor %})
        - {{ share("is_read") }} as other_order
    , case when count(*) > 1 then {{ share(real ~ " and not coalesce(is_read, false)") }} else 0 end as unreadable
    , {{ share("plain is null and coalesce(dmy, mdy, ymd) is not null") }} as ordered
    , {{ share("length(a) <> 4 and length(c) = 2") }} as short_years
    , {{ share("regexp_matches(text, ':[0-9.]+[-+](0[1-9]|1[0-9])')") }} as zones
    {% if not spelled.has_times %}
    , {{ share("text like '%:%'") }} as times
    {% endif %}
    {% else %}
    , {{ share("other is not null") }} - {{ share("number is not null") }} as other_decimal
    {% endif %}
    {% if spelled.encoding.kind == "number" %}
    , {{ share("text like '%,%' and number is not null") }} as commas
    {% if spelled.scale %}
    , case when count(*) > 1 then {{ share(real ~ " and number is null") }} else 0 end as unreadable
    , {{ share("abs(number) * " ~ spelled.scale ~ " > " ~ spelled.largest_code) }} as huge
    {% else %}
    , {{ share(real ~ " and number is null") }} as words
    {% endif %}
    {% if spelled.is_whole or spelled.scale == 1 %}
    , {{ share("number <> floor(number)") }} as fractions
    {% endif %}
    {% elif spelled.encoding.kind != "date" %}
    , case when {{ share("is_name") }} * count(*) > {{ spelled.name_count }} then 1 else 0 end as markers
    {% endif %}
    {% if plain %}
    , {{ share("regexp_matches(written, '[\\x{0300}-\\x{036f}]')") }} as accents
    {% endif %}
from readings group by side
