-- One row for each key of each value, where values on both sides have that key and few right ones do. A key is a term,
-- two of a value's rarest common words, or the first and last of its words with the weight of them all.
-- In those two, a word that no right value holds stands for the commonest that is a typing error away.
with shorter as materialized (
    select term, weight, right_holders, concat(left(term, position), substring(term, position + 2)) as rest
    from (
        select *, unnest(generate_series(1, length(term))) as position
        from {{ rarities }} where is_word and regexp_matches(term, '^ [^0-9]{3,30}$')
    ) as positions
),
corrections as (
    select * from (
        select
            typed.term, meant.term as meant, meant.weight, meant.right_holders,
            row_number() over (partition by typed.term order by meant.right_holders desc, meant.term) as place
        from shorter as typed join shorter as meant using (rest)
        where typed.right_holders = 0 and meant.right_holders > {{ limits.rare }}
    ) as ranked
    where place = 1
),
words as materialized (
    select
        code, coalesce(meant, term) as term, is_left, is_right, coalesce(corrections.weight, rarities.weight) as weight,
        coalesce(corrections.right_holders, rarities.right_holders) as right_holders
    from {{ terms }} join {{ rarities }} as rarities using (term) left join corrections using (term)
    where is_word
),
common as materialized (
    select * from (
        select *, row_number() over (partition by code order by weight desc, term) as place
        from words where right_holders > {{ limits.rare }}
    ) as ranked
    where place <= {{ limits.paired_words }}
),
compounds as materialized (
    select a.code, concat(a.term, b.term) as term, a.is_left, a.is_right, a.weight + b.weight as weight
    from common as a join common as b on a.code = b.code and a.term < b.term
    union all
    select code, concat(sum(weight), min(term), max(term)), is_left, is_right, sum(weight)
    from words group by code, is_left, is_right
),
compound_counts as (
    select term, count(case when is_left then 1 end) as left_holders, count(case when is_right then 1 end) as right_holders
    from compounds group by term
)
select * from (
    select code, term, is_left, is_right, weight, left_holders, right_holders from {{ terms }} join {{ rarities }} using (term)
    union all
    select code, term, is_left, is_right, weight, left_holders, right_holders from compounds join compound_counts using (term)
) as keys
where left_holders > 0 and right_holders between 1 and {{ limits.most }}
