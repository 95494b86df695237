-- One row for each record of a side, but only the first of those that are equal on these fields.
{% from "stages/score/_columns.sql" import codes %}
select * from {{ records }} where {{ side }}_record in (select min({{ side }}_record) from {{ records }} group by {{ codes(side, key) }})
