-- One row for each left value and each right one that is the same, or that is similar by its rare words.
-- `similarity` is a mean of two cosines, of words and of trigrams. `rivals` counts the right records that are as similar.
with left_terms as (
    select code, term, is_word, weight from {{ terms }} join {{ rarities }} using (term) where is_left and right_holders > 0
),
shared as (
    select
        left_code, right_code,
        sum(case when is_word then weight else 0 end) as of_words, sum(case when is_word then 0 else weight end) as of_trigrams
    from (select left_code, right_code, term, is_word, weight from {{ met }} join left_terms on code = left_code) as sought
    semi join (select code, term as held from {{ terms }} where code in (select right_code from {{ met }})) as right_terms
        on code = right_code and held = term
    group by left_code, right_code
),
cosines as (
    select
        left_code, right_code,
        of_words / sqrt(cast(l.word_norm as double) * r.word_norm) as by_words,
        of_trigrams / sqrt(cast(l.trigram_norm as double) * r.trigram_norm) as by_trigrams,
        -- One value may have numbers that the other lacks, but not numbers in place of the other's.
        coalesce(l.numbers <> r.numbers and (
            len(l.numbers) = len(r.numbers) or len(list_intersect(l.numbers, r.numbers)) < least(len(l.numbers), len(r.numbers))
        ), false) as numbers_differ
    from shared join {{ norms }} as l on l.code = left_code join {{ norms }} as r on r.code = right_code
    where l.suffix = r.suffix
),
similar_values as (
    select
        left_code, right_code, numbers_differ,
        cast(floor({{ SIMILARITY }} * coalesce({{ word_share }}e0 * by_words + (1 - {{ word_share }}e0) * by_trigrams, by_words) + 0.5e0) as integer)
            as similarity
    from cosines
    union all
    select code, code, false, {{ SIMILARITY }} from {{ holders }} where left_n > 0 and right_n > 0
),
counted as (
    select
        similar_values.*,
        sum(case when numbers_differ then 0 else counted_n end) over as_similar as with_its_numbers,
        sum(counted_n) over as_similar as with_any_numbers
    from similar_values join {{ holders }} on code = right_code
    where similarity >= {{ (least * SIMILARITY) | round | int }}
    window as_similar as (partition by left_code order by similarity desc)
)
select
    left_code, right_code, similarity, numbers_differ,
    cast(greatest(case when numbers_differ then with_any_numbers else with_its_numbers end - {{ own_records }}, 1) as integer) as rivals
from counted
