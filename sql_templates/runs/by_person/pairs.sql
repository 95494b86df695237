-- One row for each pair of people: the pair of their first records.
{% from "runs/by_person/_first.sql" import is_first %}
select * from {{ table }} where {{ is_first("left_id", "left", sides) }} and {{ is_first("right_id", "right", sides) }}
