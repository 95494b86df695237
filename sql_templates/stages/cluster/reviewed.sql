-- One row for each record of a cluster that has a record with a match, or has both records of a non-match.
with decided_pairs as (
    select l.cluster as left_cluster, r.cluster as right_cluster
    from {{ candidates }} join {{ members }} as l on l.record = left_record join {{ members }} as r on r.record = right_record
    where pass = 0 and (probability = 1 or l.cluster = r.cluster)
)
select record, left_place as place, members.cluster, sources
from {{ members }} as members join {{ data.left_records }} on left_record = record
where members.cluster in (select left_cluster from decided_pairs union select right_cluster from decided_pairs)
