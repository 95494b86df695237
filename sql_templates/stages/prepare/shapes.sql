-- One row for each table with values of the field: what they look like. Words that may mean missing are counted apart.
{% from "stages/prepare/_readings.sql" import as_number, is_word_marker %}
{% from "stages/prepare/_dates.sql" import named_month %}
with readings as (
    select
        *, {{ is_word_marker("text") }} as is_marker,
        {{ as_number("text", ".") }} as point,
        case when text like '%,%' or text like '%.%' then {{ as_number("text", ",") }} else point end as comma,
        regexp_matches(text, '[Ͱ-᳿Ⰰ-ퟻ]') as is_other_script,
        regexp_matches(text, '{{ named_month }}') as has_month_name
    from {{ texts }}
),
{% macro records(test) %}coalesce(sum(case when {{ test }} then n end), 0){% endmacro %}
counts as (
    select
        side, case when is_marker then written end as marker, sum(n) as records, count(*) as distinct_values,
        max(length(text)) as longest,
        {{ records("regexp_matches(text, '[0-9]')") }} as with_digits,
        {{ records("written = upper(written)") }} as in_capitals,
        {{ records("written = lower(written)") }} as in_lower_case,
        {{ records("point is not null") }} as point_numbers,
        {{ records("comma is not null") }} as comma_numbers,
        {{ records("text like '%,%'") }} as with_commas,
        {{ records("abs(point) < 1000 and text not like '%,%' and text not like '%.%'") }} as small_and_whole,
        coalesce(max(greatest(abs(point), abs(comma))), 0) as largest,
        {{ records("point <> floor(point)") }} as point_fractions,
        {{ records("comma <> floor(comma)") }} as comma_fractions,
        {{ records("has_month_name or regexp_matches(text, '^[0-9]{7,8}$|^([a-z]+,? )?([0-9]{1,4}|[a-z]{3,9})[a-z]{0,2}[-/. ]+(of )?[0-9a-z]{1,9}[-/., ]+[0-9]{1,4}($|[ t:,.])|^[0-9]{1,2}[a-z]{3}[0-9]{2}')") }}
            as like_dates,
        {{ records("has_month_name") }} as with_month_names,
        {{ records("regexp_matches(text, '^[^0-9]*$| .*[^ 0-9]{3}|[^ 0-9]{3}.* ')") }} as with_words,
        {{ records("text like '%_@_%._%' and text not like '% %'") }} as like_emails,
        {{ records("text like '%.%' and regexp_matches(text, '^[(\\[]?-?[0-9]{1,2}[.][0-9]+[,; ]+-?[0-9]{1,3}[.][0-9]+[)\\]]?$')") }} as like_points,
        {{ records("text like '[%]' or ((text like '%;%' or text like '%|%') and not regexp_matches(text, '( [^ ;|]+){8}'))") }}
            as like_lists,
        {{ records("text like '%:%'") }} as with_times,
        {{ records("text like '%:%+00'") }} as in_utc,
        {{ records("text like '% %' or (is_other_script and regexp_matches(text, '[ぁ-鿿]{4}|[가-힣]{5}|[ก-႟ក-៹]{14}'))") }} as like_phrases,
        {{ records("text like '% %' and regexp_matches(text, '\\b([0-9]|(" ~ GENERATIONS ~ ")\\b)')") }} as with_numbers,
        {{ records("is_other_script") }} as in_other_scripts,
        sum(n * length(text)) as characters
    from readings group by side, marker
)
select * from counts order by side, marker
