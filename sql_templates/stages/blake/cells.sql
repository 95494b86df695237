-- One row for each combination of values among the right records.
{% from "stages/score/_columns.sql" import codes %}
select {{ codes("right", range(fields)) }}, count(*) as n from {{ records }} group by {{ codes("right", range(fields)) }}
