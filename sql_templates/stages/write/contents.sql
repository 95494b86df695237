-- One row for each thing that a database holds, and whether it is a table of stored values in the main schema.
-- linkdb's own macros are left out. Functions are named in full, since a stored macro could take the place of one.
{% set here = "database_name = " ~ (database | literal) %}
select table_name, schema_name = 'main' and table_oid not in (
    select table_oid from system.main.duckdb_columns() where {{ here }} and column_default is not null  -- or a generated column
)
from system.main.duckdb_tables() where {{ here }}
{% for kind in ("view", "function", "sequence", "type", "index") %}
union all
select {{ kind }}_name, false from system.main.duckdb_{{ kind }}{{ "es" if kind == "index" else "s" }}()
where {{ here }}{{ " and not internal" if kind in ("view", "function", "type") }}
{% if kind == "function" %}
    and not (function_name in ({{ macros | map("literal") | join(", ") }}) and system.main.suffix(coalesce(comment, ''), {{ mark | literal }}))
{% endif %}
{% endfor %}
union all
select schema_name, false from system.main.duckdb_schemas() where {{ here }} and schema_name <> 'main'
