-- One row: how many values a column has, how many records hold one, and the least and the greatest.
select count(*), coalesce(sum(in_first + in_second), 0), min(value), max(value)
from {{ table }}
where value is not null
