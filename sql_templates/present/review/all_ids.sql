-- One row for each record of a side: its id, as text.
select cast({{ side }}_id as varchar) from {{ ids }}
