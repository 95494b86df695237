-- One row for each record, with its cluster after the moves, and the chance that it belongs there.
select record, coalesce(target, cluster) as cluster, sources, belonging * coalesce(tie, 1) as belonging
from {{ members }} left join {{ moves }} as moves on moves.own = cluster
