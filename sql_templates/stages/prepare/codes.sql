-- One row for each usable value of a field in each table, with the integer that they share. Dates and numbers keep
-- their gaps.
with meant as (
{% include "stages/prepare/values.sql" %}

),
{% from "stages/prepare/_readings.sql" import spelled %}
{% set words = "coalesce(in_latin, text)" if encoding.latin else "text" %}
{% if encoding.latin and not encoding.latin.has_vowels %}
{# A vowel goes only if it is beside a letter, so 10A keeps its own. #}
{% set words = "regexp_replace(regexp_replace(" ~ words ~ ", '([a-z])[aeiouyw'']+', '\\1', 'g'), '[aeiouyw'']([a-z])', '\\1', 'g')" %}
{% endif %}
{% if encoding.latin %}
latin as (
    select original, string_agg(coalesce(substring(spelling, 2), list_extract(letters, position)), '' order by position) as in_latin
    from (
        select original, letters, unnest(generate_series(1, array_length(letters))) as position
        from (
            select original, regexp_extract_all(original, '.', 0) as letters
            from (select distinct text as original from meant where regexp_matches(text, '[^ -~]')) as originals
        ) as lists
    ) as positions
    left join (select unnest(string_split({{ encoding.latin.letters | literal }}, ',')) as spelling) as spellings
        on left(spelling, 1) = list_extract(letters, position)
    group by original
),
{% endif %}
spelled as (
    select side, {% for side in encoding.readings %}{{ side }}_raw, {% endfor %}n, written, value,
    {% if encoding.kind == "date" %}
        cast(value as varchar)
    {% else %}
        {{ spelled(encoding.kind, "text", words) }}
    {% endif %}
        as text
    from meant{{ " left join latin on original = text" if encoding.latin }}
),
coded as (
    select *,
    {% if encoding.kind == "date" %}
        cast(date_diff('day', date '1970-01-01', value) as integer)
    {% elif encoding.kind == "number" %}
        cast(round(value * {{ encoding.scale }}) as {{ "integer" if encoding.is_small else "bigint" }})
    {% else %}
        cast(dense_rank() over (order by value, text) as integer)
    {% endif %}
        as code
    from spelled where text <> ''
)
select side, {% for side in encoding.readings %}{{ side }}_raw, {% endfor %}n, written, text, code from coded
