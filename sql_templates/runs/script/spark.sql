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
{{ part.query }};
{% for table in part.last_uses %}
DROP TABLE {{ table }};
{% endfor %}
{% endfor %}

-- This stops if a table called links has other columns, and so is not from an earlier run of this script.
CREATE TABLE IF NOT EXISTS links USING parquet AS SELECT * FROM {{ parts[-1].name }} WHERE FALSE;
SELECT left_id, right_id, weight, probability, pass
FROM (SELECT * FROM links UNION ALL SELECT * FROM {{ parts[-1].name }}) WHERE FALSE;
INSERT OVERWRITE links SELECT * FROM {{ parts[-1].name }};
DROP TABLE {{ parts[-1].name }};

