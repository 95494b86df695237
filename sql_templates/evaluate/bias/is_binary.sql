-- One row: whether each value of a column says yes or no.
{% from "evaluate/bias/_columns.sql" import text, as_event %}
{% from "stages/prepare/_readings.sql" import is_marker %}
with texts as (
    select distinct {{ text(column) }} as text from {{ column.side }}_rows as source
)
select count({{ as_event("text") }}) = count(text) from texts where not {{ is_marker("text") }}
