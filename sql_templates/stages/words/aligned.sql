-- One row for each side of each pair of short values, on the words that only that side has. A word is aligned if the
-- other side has it mistyped, abbreviated or run together with another. The rest are unaligned.
{% from "stages/score/_levels.sql" import one_error, sound_key %}
{% macro abbreviates(short, long) -%}
length({{ long }}) > 2 and (starts_with({{ long }}, {{ short }}) or case
        when length({{ short }}) <= {{ longest_abbreviation }} and length({{ long }}) <= 4 * {{ longest_abbreviation }}
        then {{ long }} like regexp_replace({{ short }}, '(.)', '\1%', 'g')
    end)
{%- endmacro %}
{# Whether the word's first or last number goes on, where the text holds it. Zeros may stand before it. #}
{% macro lengthens(text) -%}
(regexp_matches(substring({{ text }}, instr({{ text }}, word) - 1, 2), '[1-9][0-9]')
                or regexp_matches(substring({{ text }}, instr({{ text }}, word) + length(word) - 1, 2), '[0-9][0-9]'))
{%- endmacro %}
with words as materialized (
    select * from {{ terms }} join (
        select
            term, substring(term, 2) as word, weight,
            regexp_matches(term, '[0-9]') as has_digits,
            -- Two words of one class contrast. The bits are for long numbers, short ones, single letters, codes that
            -- start with letters, and common words.
            case
                when regexp_matches(term, '^ [0-9]{5}') then 1
                when regexp_matches(term, '^ [ivx]$') then 6
                when regexp_matches(term, '^ ([0-9]|[ivx]+$)') then 2
                when regexp_matches(term, '^ [a-zͰ-ۿ]$') then 4
                when regexp_matches(term, '[0-9]') then 8
                when right_holders >= greatest({{ common_share | literal }} * right_values, {{ common_holders }})
                    and left_holders + 1 >= {{ common_share | literal }} * left_values then 16
                else 0
            end as classes,
            regexp_matches(term, '^ ({{ GENERATIONS }})$') as is_suffix,
            {% if nicknames %}
            {{ sound_key("term", none) }} as sound,
            {% endif %}
            length(term) > {{ shortest_inside }} + cast(regexp_matches(term, '^ [0-9]+$') as integer) as may_be_inside
        from {{ rarities }} cross join {{ allowance }} where is_word
    ) as described using (term)
    where is_left or code in (select right_code from {{ cosines }})
),
{% for side, other in (("left", "right"), ("right", "left")) %}
{{ side }}_only as materialized (
    select * from (
        select left_code, right_code, word, weight, classes, is_suffix,{{ " sound," if nicknames }}
            -- Beside a number, a single letter is a door or a grade, and no initial.
            case when has_digits or is_suffix then true when length(word) = 1 then regexp_matches({{ side }}_run, '[0-9]') else false end
                as is_exact,
            case when may_be_inside and instr({{ other }}_run, word) > 0 then not {{ lengthens(other ~ "_run") }} else false end
                as is_inside
        from {{ cosines }} join words on code = {{ side }}_code where by_trigrams is not null
    ) as own
    anti join (select code, word as held from words) as others on code = {{ other }}_code and held = word
),
{% endfor %}
equivalents as (
    select split_part(names, ' ', 1) as a, split_part(names, ' ', 2) as b
    from (
        select * from (values {% for names in numerals %}({{ names | literal }}){{ ", " if not loop.last }}{% endfor %}) as numerals(names)
        {% if nicknames %}
        union all select names from {{ nicknames }}
        {% endif %}
    ) as listed
),
-- A variant keeps its first letter, or else its last two.
tried as (
    {% for key in ("left(%s.word, 1)", "right(%s.word, 2)") %}
    select l.left_code, l.right_code, l.word as a, r.word as b, least(l.weight, r.weight) as weight
    from left_only as l
    join right_only as r on l.left_code = r.left_code and l.right_code = r.right_code and {{ key % "l" }} = {{ key % "r" }}
    where not l.is_exact and not r.is_exact and l.classes & r.classes & 2 = 0
    {{ "union all" if not loop.last }}
    {% endfor %}
),
misspelled as (
    select * from (select distinct a, b from tried) as words
    where case
        when left(a, 1) = left(b, 1) and ({{ abbreviates("a", "b") }} or {{ abbreviates("b", "a") }}) then true
        when least(length(a), length(b)) > 7 then abs(length(a) - length(b)) <= 2 and levenshtein(a, b) <= 2
        when greatest(length(a), length(b)) > 3 then {{ one_error("a", "b") }}
    end
),
variants as materialized (
    select left_code, right_code, a, b, weight from tried semi join misspelled using (a, b)
    union all
    select l.left_code, l.right_code, a, b, least(l.weight, r.weight)
    from left_only as l
    join equivalents on a = l.word
    join right_only as r on l.left_code = r.left_code and l.right_code = r.right_code and b = r.word
    {% if nicknames %}
    union all
    select left_code, right_code, l.word, r.word, least(l.weight, r.weight)
    from left_only as l join right_only as r using (left_code, right_code, sound) where length(sound) > 2
    {% endif %}
)
{% for side, own in (("left", "a"), ("right", "b")) %}
select
    left_code, right_code, {{ loop.first | lower }} as is_left,
    sum(coalesce(2 * variant_weight, case when is_inside then weight else 0 end)) // 2 as aligned,
    sum(case when variant_weight is null and not is_inside then weight else 0 end) as unaligned,
    bit_or(case when variant_weight is null and not is_inside then classes else 0 end) as classes,
    bool_or(variant_weight is null and is_suffix) as has_suffix
from {{ side }}_only left join (
    select left_code, right_code, {{ own }} as word, max(weight) as variant_weight from variants group by all
) as best using (left_code, right_code, word)
group by left_code, right_code
{{ "union all" if loop.first }}
{% endfor %}
