-- One row for each table or view of a DuckDB file.
select table_schema, table_name from information_schema.tables order by table_schema, table_name
