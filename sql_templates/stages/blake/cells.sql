-- One row for each combination of values among the right records.
select r{{ range(fields) | join(", r") }}, count(*) as n from {{ records }} group by r{{ range(fields) | join(", r") }}
