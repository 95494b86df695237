-- One row for each record, as the right table.
select * from left_rows
