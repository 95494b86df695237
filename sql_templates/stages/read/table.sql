-- One row for each row of a table in a DuckDB file.
select * from {{ schema | name }}.{{ table | name }}
