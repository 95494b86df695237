-- One row for each record, with its cluster after the decisions, and the chance that it belongs there.
select
    members.record, coalesce(regrouped.cluster, members.cluster) as cluster, members.sources,
    coalesce(regrouped.sure, members.sure) as sure
from members left join reviewed on reviewed.record = members.record left join regrouped on regrouped.place = reviewed.place
