-- One row for each value of a field: the left records that hold it, the right ones, and those of them that are counted.
select code, sum(left_n) as left_n, sum(right_n) as right_n, sum(counted_n) as counted_n
from (
    select l{{ i }} as code, 1 as left_n, 0 as right_n, 0 as counted_n from {{ data.left_records }}
    union all
    select r{{ i }}, 0, 1, 0 from {{ data.right_records }}
    union all
    select r{{ i }}, 0, 0, 1 from {{ data.counted }}
) as records
where code is not null
group by code
