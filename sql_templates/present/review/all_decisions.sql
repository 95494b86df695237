-- One row for each decision that a file holds, or that the run obeyed.
select left_record, right_record, is_match from {{ in_files }}
union
select left_record, right_record, decision = 'match' from decisions join {{ data.left_ids }} using (left_id) join {{ data.right_ids }} using (right_id)
