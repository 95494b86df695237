-- One row for each link made before the passes, as a candidate.
select left_record, right_record, weight, probability, pass from {{ links }}
