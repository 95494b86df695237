-- One row for each candidate pair, with a number for its pattern of levels.
select *, dense_rank() over (order by level{{ range(fields) | join(", level") }}) - 1 as pattern from pairs
