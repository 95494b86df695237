-- One row for each input row. Columns go by position, so that none can hide `rowid`.
select * from (
{{ query }}
) as input(c{{ range(width) | join(", c") }})
