-- One row for each decided pair of duplicates, with the chance that the clusters give it. Within a cluster both records
-- must belong there. Between two, it is the mean probability of all their pairs.
with densities as (
    select least(own, other) as first_cluster, greatest(own, other) as second_cluster, density from {{ ties }}
)
select
    left_record, right_record,
    case when l.cluster = r.cluster then l.belonging * r.belonging else density end as probability
from {{ decided }}
join {{ members }} as l on l.record = left_record
join {{ members }} as r on r.record = right_record
left join densities on first_cluster = least(l.cluster, r.cluster) and second_cluster = greatest(l.cluster, r.cluster)
