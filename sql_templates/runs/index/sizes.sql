-- One row: these records' people, and the pairs within them.
select count(*), coalesce(sum(n * (n - 1) // 2), 0) from (select count(*) as n from {{ members }} group by cluster) as sizes
