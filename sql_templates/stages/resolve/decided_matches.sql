-- One row for each pair that a reviewer decided is a match.
select left_record, right_record, cast(null as integer) as rank from {{ decisions }} where is_match
