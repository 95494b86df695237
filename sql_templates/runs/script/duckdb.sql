{{ header }}
--
-- It is one transaction, and its work tables are temporary. After an error, ROLLBACK leaves everything as it was.

BEGIN;

-- Stops if a table called links has other columns, and so is not from an earlier run of this script.
CREATE TEMP TABLE linkdb_links_check AS
SELECT error('The table links has a column ' || column_name || ', and would be lost. Rename it.') AS fault
FROM information_schema.columns
WHERE table_catalog = current_database() AND table_schema = current_schema() AND lower(table_name) = 'links'
  AND column_name NOT IN ('left_id', 'right_id', 'weight', 'probability', 'pass', 'rank');
DROP TABLE linkdb_links_check;
{% for part in parts %}

{% if part.heading %}
{{ "-" * 120 }}
{{ part.heading }}
{{ "-" * 120 }}

{% endif %}
{{ part.comment }}
CREATE {{ "OR REPLACE TABLE links" if loop.last else "TEMP TABLE " ~ part.name }} AS
{{ part.query }};
{% for table in part.last_uses %}
DROP TABLE {{ table }};
{% endfor %}
{% endfor %}

COMMIT;

