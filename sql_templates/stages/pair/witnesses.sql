-- One row for each pair that shares a rare value.
select distinct left_record, right_record from {{ witnesses }} order by left_record, right_record
