-- One row for each of a side's patterns of missing fields, the commonest first.
select missing, row_number() over (order by count(*) desc, missing) - 1 as pattern
from {{ blocked[side] }} group by missing order by pattern
