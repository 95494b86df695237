-- One row for each table, view and macro in a schema, with its comment and its number of columns.
{% set here = "database_name = %s and lower(schema_name) = lower(%s)" % (database | literal, schema | literal) %}
select lower(table_name), coalesce(comment, ''), column_count from system.main.duckdb_tables() where {{ here }}
union all
select lower(view_name), '', 0 from system.main.duckdb_views() where {{ here }}
union all
select lower(function_name), coalesce(comment, ''), null from system.main.duckdb_functions() where {{ here }}
