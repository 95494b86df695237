-- One row: the records that the reference lists, those that it leaves alone, the run's links to records that it omits,
-- the records that it gives two entities, and the first of those.
select
    count(*) filter (is_listed),
    (select count(*) from (select entity from {{ records }} where is_listed group by entity having count(*) = 1)),
    (
        select sum(n * (n - 1) // 2 - listed * (listed - 1) // 2)
        from (select count(*) as n, count(*) filter (is_listed) as listed from {{ records }} group by cluster)
    ),
    count(*) filter (answers > 1),
    min(left_id) filter (answers > 1)
from {{ records }}
