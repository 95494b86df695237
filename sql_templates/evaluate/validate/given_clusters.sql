-- One row for each row of a reference of clusters: its id as text, in the columns that `matched` reads, and its entity.
{% from "evaluate/bias/_columns.sql" import text %}
{% from "stages/prepare/_readings.sql" import is_marker %}
{% set prefix = text({"name": source}) ~ " || ':' || " if source else "" %}
{% set label = text({"name": entity}) %}
select
    linkdb_row as position, {{ prefix }}{{ text({"name": id}) }} as left_text,
    {{ prefix }}cast({{ id | name }} as varchar) as left_exact,
    case when not {{ is_marker(label) }} then {{ label }} end as entity
from {{ rows }} as source
