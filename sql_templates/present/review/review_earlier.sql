-- One row for each decision that a file holds, or that the run obeyed.
select left_record, right_record, is_match from review_rulings
union
select left_record, right_record, decision = 'match' from decisions join left_ids using (left_id) join right_ids using (right_id)
