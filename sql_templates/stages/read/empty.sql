-- One row: how many stored rows hold nothing.
{% from "stages/read/_cells.sql" import is_empty %}
select count(*) from {{ table }} where
{{ is_empty(width) }}
