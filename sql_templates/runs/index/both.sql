-- The rows of two tables.
select * from {{ first }} union all select * from {{ second }}
