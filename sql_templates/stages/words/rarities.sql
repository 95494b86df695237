-- One row for each term: the right values that hold it, and its weight, which is the square of its rarity in bits.
-- It is as rare as in the table where it is commoner. A few values say little about that.
with counts as (
    select term, count(case when is_left then 1 end) as left_holders, count(case when is_right then 1 end) as right_holders
    from {{ terms }} group by term
),
shares as (
    select *, greatest((right_holders + 0.5e0) / (right_values + 20), (left_holders - 1e0) / (left_values + 20)) as share
    from counts cross join {{ allowance }}
)
select
    term, term like ' %' as is_word, left_holders, right_holders,
    cast(ceil(100 * power(ln(share) / ln(2), 2)) as integer) as weight
from shares
