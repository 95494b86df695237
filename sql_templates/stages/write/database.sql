-- One row for the attached database of this name, or else for the current one, and whether it is read-only.
select database_name, readonly from system.main.duckdb_databases()
where lower(database_name) = lower({{ database | literal if database else "current_database()" }})
