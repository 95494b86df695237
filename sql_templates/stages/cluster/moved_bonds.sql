-- One row for each record and each other cluster that it may belong with, after the moves.
select record, own, other, max(best) as best, cast(sum(total) as bigint) as total, max(weight) as weight, max(parted) as parted,
    max(lookalike) as lookalike
from (
    select record, coalesce(a.target, bonds.own) as own, coalesce(b.target, other) as other, best, total, weight, parted, lookalike
    from {{ bonds }} as bonds left join {{ moves }} as a on a.own = bonds.own left join {{ moves }} as b on b.own = bonds.other
) as moved
where own <> other
group by record, own, other
