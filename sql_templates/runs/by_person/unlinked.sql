-- One row for each left person without a link.
{% from "runs/by_person/_first.sql" import is_first %}
select * from {{ table }} where {{ is_first("left_id", "left", sides) }}
