-- One row: the records that have a value of every field.
select count(*) from {{ records }} where l{{ range(fields) | join(" is not null and l") }} is not null
