-- One row for each value of a field, with the left records that hold it.
select l{{ i }}, count(*) as holders from {{ data.left_records }} where l{{ i }} is not null group by l{{ i }}
