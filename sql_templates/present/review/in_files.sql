-- One row for each decision in each file.
select * from {{ parts | join(" union all select * from ") }}
