{# The rows of `source` as the table `dated`, with the date that their text is: `plain` if it can be only one, and else
   in each order of day, month and year. A year of two digits falls in the century that ends with `last_year`. #}

{% macro date(year, month, day, last_year) -%}
try_cast(concat(
            case length({{ year }}) when 4 then try_cast({{ year }} as integer)
                when 2 then {{ last_year }} - ({{ last_year }} - try_cast({{ year }} as integer)) % 100 end,
            '-', {{ month }}, '-', {{ day }}) as date)
{%- endmacro %}

{% set english = "jan feb mar apr may jun jul aug sep oct nov dec" %}
{% macro month(name) %}nullif(instr('   {{ english }}', concat(' ', substring({{ name }}, 1, 3))) + 1, 1) // 4{% endmacro %}

{# A day, a month's name in any language, and a year, as in "lundi 3 févr. 1980" and "3 de marzo de 1980". #}
{% set named_month = "^(?:[^0-9 ]+ )?([0-9]{1,2})(?:er|º|°)?[-/. ]+(?:de )?([^-0-9/., ]{3,})[-/., ]+(?:del? )?([0-9]{4}|[0-9]{2})(?:$|[^0-9])" %}

{# `months` has the number of each name that is not English. #}
{% macro dated(source, last_year, months) -%}
{% set part = "([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?" %}
{% set parts = "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?" ~ [part, part, part] | join("(?: of |[-/., ]+)") ~ "[.]?$" %}
{% set without_time = "regexp_replace(text, '[ t:,]+[0-9]{1,2}:[0-9]{2}.*$', '', 'g')" %}
bare as (
    select *,
    {% if months %}
        coalesce(
            regexp_extract(text, '{{ named_month }}', 1) || ' ' || case regexp_extract(text, '{{ named_month }}', 2)
                {% for name, number in months.items() %}when {{ name | literal }} then '{{ english.split()[number - 1] }}' {% endfor +%}
            end || ' ' || regexp_extract(text, '{{ named_month }}', 3),
            {{ without_time }})
    {% else %}
        {{ without_time }}
    {% endif %}
        as bare
    from {{ source }}
),
spaced as (
    select *, case
        when regexp_matches(bare, '^(1[5-9]|20)[0-9]{2}(0[1-9]|1[0-2])[0-9]{2}$|^9999[0-9]{4}$')
            then concat_ws('-', substring(bare, 1, 4), substring(bare, 5, 2), substring(bare, 7, 2))
        when regexp_matches(bare, '^[0-9]{3,4}(19|20)[0-9]{2}$')
            then concat_ws('-', left(bare, length(bare) - 6), left(right(bare, 6), 2), right(bare, 4))
        when regexp_matches(bare, '^[0-9]{1,2}[a-z]{3}[0-9]{2,4}$')
            then concat_ws('-', regexp_extract(bare, '^[0-9]+', 0), regexp_extract(bare, '[a-z]+', 0), regexp_extract(bare, '[0-9]+$', 0))
        else bare
    end as spaced
    from bare
),
-- Extracting groups is slow, and most dates need no more than a split.
date_parts as (
    select
        *
        {% for name in "abc" %}
        , case when is_plain then split_part(replace(spaced, '/', '-'), '-', {{ loop.index }})
            else regexp_extract(spaced, '{{ parts }}', {{ loop.index }}) end as {{ name }}
        {% endfor %}
    from (select *, regexp_matches(spaced, '^[0-9]{1,4}[-/][0-9]{1,4}[-/][0-9]{1,4}$') as is_plain from spaced) as with_form
),
dated as (
    select
        *,
        case
            when regexp_matches(a, '^[0-9]{4}$') then {{ date("a", "coalesce(try_cast(b as integer), " ~ month("b") ~ ")", "c", last_year) }}
            when b >= 'a' then {{ date("c", month("b"), "a", last_year) }}
            when a >= 'a' then {{ date("c", month("a"), "b", last_year) }}
        end as plain,
        case when length(a) < 3 then {{ date("c", "b", "a", last_year) }} end as dmy,
        case when length(a) < 3 then {{ date("c", "a", "b", last_year) }} end as mdy,
        case when length(a) = 2 and length(c) < 3 then {{ date("a", "b", "c", last_year) }} end as ymd
    from date_parts
)
{%- endmacro %}
