-- One row for each link of a stored run, by the numbers of its records.
select left_record, right_record from links join {{ data.left_ids }} using (left_id) join {{ data.right_ids }} using (right_id)
