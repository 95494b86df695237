-- One row for each claim to a right record, the strongest first.
select right_id, claims, left_id, weight, probability, linked, fixed from {{ rivals }} order by right_record, rank
