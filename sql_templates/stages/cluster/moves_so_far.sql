-- One row for each record, as one move from a cluster of its own to the cluster that it is in.
select left_place as own, members.cluster as target from {{ members }} as members join {{ data.left_records }} on left_record = record
