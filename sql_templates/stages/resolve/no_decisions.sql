-- No rows, with the columns of the pairs that a reviewer decided.
select cast(0 as integer) as left_record, cast(0 as integer) as right_record, true as is_match where false
