-- One row for each record, but only the first of those that are equal on these fields.
select * from {{ data.right_records }}
where right_place in (select min(right_place) from {{ data.right_records }} group by r{{ fields | join(", r") }})
