-- One row for each record, as one move from a cluster of its own to the cluster that it is in.
select left_place as own, cluster as target from {{ members }} join {{ data.left_records }} on left_record = record
