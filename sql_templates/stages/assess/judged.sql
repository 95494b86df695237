-- One row for each candidate of the judging model, and for each pair that a reviewer decided is a match.
select left_record, right_record, probability from {{ scored }}
union all
select left_record, right_record, cast(1 as double) from {{ decisions }} where is_match
