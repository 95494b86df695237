-- One row for each record and each other cluster that it may belong with, after the moves.
with moved as (
    select
        record, coalesce(own_move.target, edges.own) as own, coalesce(other_move.target, other) as other,
        best, total, weight, non_match, lookalike
    from {{ edges }} as edges
    left join {{ moves }} as own_move on own_move.own = edges.own
    left join {{ moves }} as other_move on other_move.own = edges.other
)
select
    record, own, other, max(best) as best, cast(sum(total) as bigint) as total, max(weight) as weight,
    max(non_match) as non_match, max(lookalike) as lookalike
from moved
where own <> other
group by record, own, other
