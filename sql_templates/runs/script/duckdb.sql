{{ header }}
--
-- It is one transaction, and its work tables and macros are temporary. After an error, ROLLBACK leaves everything as it was.

begin;

-- Stops if a table that it makes has other columns, and so is not from an earlier run of this script.
create temp table linkdb_results_check as
select error('The table ' || table_name || ' has other columns than this script gives it, and would be lost. Rename it.') as fault
from information_schema.columns
where table_catalog = current_database() and table_schema = current_schema()
group by table_name
having case lower(table_name)
    {% for name in results %}
    when '{{ name }}' then bool_or(column_name not in ({{ columns[name] | map("literal") | join(", ") }}))
        {{- " or count(*) < %d" % (columns[name][:5] | length) if name != "links" }}
    {% endfor %}
    end;
drop table linkdb_results_check;
{% for part in parts %}
{% if part.heading %}

{{ "-" * 120 }}
{{ part.heading }}
{{ "-" * 120 }}
{% endif %}
{% if part.call.definition %}

{{ part.about_macro }}
create temp macro {{ part.call.definition }};
{% endif %}
{% if part.comment and (loop.first or part.comment != loop.previtem.comment) %}

{{ part.comment }}
{% endif %}
create temp table {{ part.name }} as{{ " " if part.call.macro else "\n" }}{{ part.call.query }};
{%- for table in part.last_uses %}{{ "\n" if loop.first and not part.call.macro else " " }}drop table {{ table }};{% endfor +%}
{% endfor %}

{% for name, table in results.items() %}
create or replace table {{ name }} as from {{ table }}; drop table {{ table }};
{% endfor %}
{% for part in parts if part.call.definition %}
drop macro table {{ part.call.macro }};
{% endfor %}

commit;

