-- One row for each pair of values that were met and have enough in common: the weight of the words that they share, and
-- the cosine of their trigrams. A long value has no trigrams.
with left_terms as materialized (
    select code, term, is_word, weight from {{ terms }} join {{ rarities }} using (term) where is_left and right_holders > 0
),
pairs as materialized (
    select
        left_code, right_code, l.word_norm as left_norm, r.word_norm as right_norm, l.run_together as left_run,
        r.run_together as right_run, sqrt(cast(l.trigram_norm as double) * r.trigram_norm) as trigram_norms
    from {{ met }} join {{ norms }} as l on l.code = left_code join {{ norms }} as r on r.code = right_code
),
shared as (
    select left_code, right_code, sum(of_word) as of_words, sum(of_trigram) as of_trigrams
    from (
        select left_code, right_code, 0 as of_word, weight as of_trigram
        from pairs join left_terms on code = left_code where not is_word and instr(right_run, term) > 0
        union all
        select left_code, right_code, weight, 0
        from (select left_code, right_code, term, weight from {{ met }} join left_terms on code = left_code where is_word) as sought
        semi join (select code, concat(' ', word) as held from {{ words }}) as right_words on code = right_code and held = term
    ) as terms
    group by left_code, right_code
),
cosines as (
    select
        left_code, right_code, of_words, left_norm, right_norm, left_run, right_run, of_trigrams / trigram_norms as by_trigrams,
        of_words / sqrt(cast(left_norm as double) * right_norm) as by_same_words
    from pairs join shared using (left_code, right_code)
)
select ranked.* from (
    select *, row_number() over (partition by left_code order by coalesce(by_trigrams, by_same_words) desc, right_code) as place
    from cosines where coalesce(by_trigrams, by_same_words) >= {{ limits.least_cosine | literal }}
) as ranked
cross join {{ allowance }}
where place <= may_align or coalesce(by_trigrams, by_same_words) >= {{ limits.sure_cosine | literal }}
