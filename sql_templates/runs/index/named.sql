-- One row for each record that was clustered, with its person's id.
select left_id, person as cluster from {{ groups }} as groups join {{ names }} on part = groups.cluster
