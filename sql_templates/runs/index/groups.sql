-- One row for each record that was clustered, with its id.
select left_id, members.cluster from {{ members }} as members join {{ records }} on left_record = record
