-- One row for each link made before the passes, as a pair that was considered.
select left_record, right_record, weight, probability, pass from {{ links }}
