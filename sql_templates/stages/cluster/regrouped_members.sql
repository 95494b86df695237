-- One row for each record, with its cluster after the decisions, and the chance that it belongs there.
select
    members.record, coalesce(regrouped.cluster, members.cluster) as cluster, members.sources,
    coalesce(regrouped.belonging, members.belonging) as belonging
from {{ members }} as members
left join {{ reviewed }} as reviewed on reviewed.record = members.record
left join {{ regrouped }} as regrouped on regrouped.place = reviewed.place
