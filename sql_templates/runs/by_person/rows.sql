-- One row for each person of a side: their first record.
{% from "runs/by_person/_first.sql" import is_first %}
select * from {{ table }} where {{ is_first(summary[side].id | name, side, sides) }}
