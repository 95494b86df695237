-- One row for each side of each pair of short values, on the words that only that side has. A word is aligned if the
-- other side has it mistyped, abbreviated or run together with another. The rest are unaligned.
{% from "stages/score/_levels.sql" import one_error %}
{% macro abbreviates(short, long) -%}
(starts_with({{ long }}, {{ short }}) or case
        when length({{ short }}) <= {{ longest_abbreviation }} and length({{ long }}) <= 4 * {{ longest_abbreviation }}
        then {{ long }} like regexp_replace({{ short }}, '(.)', '\1%', 'g')
    end)
{%- endmacro %}
with words as materialized (
    select code, substring(term, 2) as word, weight, regexp_matches(term, '[0-9]') as has_digits
    from {{ terms }} join {{ rarities }} using (term)
    where is_word and (is_left or code in (select right_code from {{ cosines }}))
),
{% for side, other in (("left", "right"), ("right", "left")) %}
{{ side }}_only as materialized (
    select * from (
        select left_code, right_code, word, weight, has_digits,
            length(word) >= {{ shortest_inside }} and instr({{ other }}_run, word) > 0 and regexp_matches(word, '[^0-9]') as is_inside
        from {{ cosines }} join words on code = {{ side }}_code where by_trigrams is not null
    ) as own
    anti join (select code, word as held from words) as others on code = {{ other }}_code and held = word
),
{% endfor %}
tried as (
    select left_code, right_code, l.word as a, r.word as b, least(l.weight, r.weight) as weight, l.has_digits or r.has_digits as has_digits
    from left_only as l join right_only as r using (left_code, right_code)
),
variants as materialized (
    select * from tried
    where case
        when has_digits then length(a) + length(b) <= 5 and (concat(a, ' ', b) in ({{ numerals | map('literal') | join(', ') }}) or concat(b, ' ', a) in ({{ numerals | map('literal') | join(', ') }}))
        when left(a, 1) <> left(b, 1) and right(a, 2) <> right(b, 2) then false
        when {{ abbreviates("a", "b") }} or {{ abbreviates("b", "a") }} then true
        when least(length(a), length(b)) > 7 then levenshtein(a, b) <= 2
        when greatest(length(a), length(b)) > 3 then {{ one_error("a", "b") }}
    end
    {% if nicknames %}
    union all
    select * from tried semi join {{ nicknames }} on names = concat(a, ' ', b)
    {% endif %}
)
{% for side, own in (("left", "a"), ("right", "b")) %}
select
    left_code, right_code, {{ loop.first | lower }} as is_left,
    sum(coalesce(2 * variant_weight, case when is_inside then weight else 0 end)) // 2 as aligned,
    sum(case when variant_weight is null and not is_inside then weight else 0 end) as unaligned,
    bool_or(variant_weight is null and not is_inside and (has_digits or regexp_matches(word, '^([a-z]|[ivx]+)$'))) as has_number,
    bool_or(variant_weight is null and regexp_matches(word, '^({{ GENERATIONS }})$')) as has_suffix
from {{ side }}_only left join (
    select left_code, right_code, {{ own }} as word, max(weight) as variant_weight from variants group by all
) as best using (left_code, right_code, word)
group by left_code, right_code
{{ "union all" if loop.first }}
{% endfor %}
