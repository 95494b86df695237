{{ header }}
--
-- It is for Spark 4, with these settings. Work tables are made in the current schema and dropped again. If it
-- stops early, the next run removes them. Two runs at once need a schema each.

{% for key, value in settings.items() %}
SET {{ key }} = {{ value }};
{% endfor %}
{% for part in parts %}

{% if part.heading %}
{{ "-" * 120 }}
{{ part.heading }}
{{ "-" * 120 }}

{% endif %}
{{ part.comment }}
DROP TABLE IF EXISTS {{ part.name }};
CREATE TABLE {{ part.name }} USING parquet AS
{{ part.call.query }};
{% for table in part.last_uses %}
DROP TABLE {{ table }};
{% endfor %}
{% endfor %}

-- This stops if a table that it makes has other columns, and so is not from an earlier run of this script.
{% for name, table in results.items() %}
CREATE TABLE IF NOT EXISTS {{ name }} USING parquet AS SELECT * FROM {{ table }} WHERE FALSE;
SELECT {{ columns[name][:5] | join(", ") }}
FROM (SELECT * FROM {{ name }} UNION ALL SELECT * FROM {{ table }}) WHERE FALSE;
{% endfor %}
{% for name, table in results.items() %}
INSERT OVERWRITE {{ name }} SELECT * FROM {{ table }};
DROP TABLE {{ table }};
{% endfor %}

