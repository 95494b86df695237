-- One row: a field's distinct values, its records with a value, the pairs that agree on it, on each side the
-- records whose value the other side has too, and the mean of its codes and of their squares.
with counts as (
    select
        cast(code as double) as code,
        sum(case when side = 0 then n else 0 end) as left_n,
        sum(case when side = {{ right_side }} then n else 0 end) as right_n
    from {{ codes }} group by 1
)
select
    count(*) as distinct_values,
    count(case when right_n > 0 then 1 end) as right_distinct,
    coalesce(sum(left_n), 0) as left_values,
    coalesce(sum(right_n), 0) as right_values,
    coalesce(sum(cast(left_n as double) * right_n), 0) as agreeing_pairs,
    coalesce(sum(case when right_n > 0 then left_n end), 0) as left_shared,
    coalesce(sum(case when left_n > 0 then right_n end), 0) as right_shared,
    coalesce(sum(code * (left_n + right_n)) / sum(left_n + right_n), 0) as mean,
    coalesce(sum(code * code * (left_n + right_n)) / sum(left_n + right_n), 0) as mean_square
from counts
