-- One row for each record, with its cluster after the moves, and the chance that it belongs there.
select record, coalesce(target, cluster) as cluster, sources, sure * coalesce(tie, 1) as sure
from {{ members }} left join {{ moves }} as moves on moves.own = cluster
