-- One row for each left record with a candidate: its best weight.
select left_record, max(weight) as weight from pairs group by left_record
