-- One row for each pair of values that were met and have enough in common: the weight of the words that they share, and
-- the cosine of their trigrams. A long value has no trigrams.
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
cosines as materialized (
    select
        left_code, right_code, of_words, l.word_norm as left_norm, r.word_norm as right_norm,
        l.run_together as left_run, r.run_together as right_run,
        of_trigrams / sqrt(cast(l.trigram_norm as double) * r.trigram_norm) as by_trigrams,
        of_words / sqrt(cast(l.word_norm as double) * r.word_norm) as by_same_words
    from shared join {{ norms }} as l on l.code = left_code join {{ norms }} as r on r.code = right_code
)
select ranked.* from (
    select *, row_number() over (partition by left_code order by coalesce(by_trigrams, by_same_words) desc, right_code) as place
    from cosines where coalesce(by_trigrams, by_same_words) >= {{ limits.least_cosine | literal }}
) as ranked
cross join {{ allowance }}
where place <= may_align or coalesce(by_trigrams, by_same_words) >= {{ limits.sure_cosine | literal }}
