-- One row for each candidate pair, with its final probability. Propagation is overconfident where two links (i, j) and
-- (k, l) could swap partners, so each is capped at 1 / (1 + sum of r_il r_kj / (r_ij r_kl)). The swapped edges gain
-- what it loses.
with likely as (
    select * from {{ beliefs }} where probability > 0.5
),
swaps as (
    select
        ij.left_record, ij.right_record, ij.probability, il.right_record as other_right,
        power(2, greatest(least((il.weight + kj.weight - ij.weight - kl.weight) / {{ BIT }}, {{ MOST_BITS }}), -{{ MOST_BITS }})) as odds
    from likely as ij
    join {{ beliefs }} as il on il.left_record = ij.left_record and il.right_record <> ij.right_record
    join likely as kl on kl.right_record = il.right_record
    join {{ beliefs }} as kj on kj.left_record = kl.left_record and kj.right_record = ij.right_record
),
moved as (
    select left_record, right_record, other_right, greatest(probability - 1 / (1 + total), 0) * odds / total as mass
    from (select *, sum(odds) over (partition by left_record, right_record) as total from swaps) as totals
),
changes as (
    select left_record, right_record, sum(mass) as mass
    from (
        select left_record, right_record, -mass as mass from moved
        union all
        select left_record, other_right, mass from moved
    ) as both_ways
    group by left_record, right_record
)
select b.left_record, b.right_record, b.weight, b.probability + coalesce(c.mass, 0) as probability
from {{ beliefs }} as b
left join changes as c on c.left_record = b.left_record and c.right_record = b.right_record
