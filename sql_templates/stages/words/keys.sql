-- One row for each key of each value, where values on both sides have that key and few right ones do. A key is a term,
-- two of a value's rarest common words, or the first and last of its words with the weight of them all.
with words as materialized (
    select code, term, is_left, is_right, weight, right_holders from {{ terms }} join {{ rarities }} using (term) where is_word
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
