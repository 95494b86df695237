-- One row: the records covered; the true, false and missed pairs; and the entities by what the run did with them.
-- No pair is formed: a cell of n records, with one cluster and one entity, holds n (n - 1) / 2 true pairs.
with cells as (
    select
        entity, count(*) as n,
        sum(count(*)) over (partition by cluster) as in_cluster, sum(count(*)) over (partition by entity) as in_entity
    from {{ records }}{{ " where is_listed" if sample }}
    group by cluster, entity
),
fates as (
    select bool_or(n < in_entity) as split, bool_or(n < in_cluster) as merged from cells group by entity
)
select *
from (select sum(n), sum(n * (n - 1)) // 2, sum(n * (in_cluster - n)) // 2, sum(n * (in_entity - n)) // 2 from cells),
    (
        select
            count(*) filter (not split and not merged), count(*) filter (split and not merged),
            count(*) filter (merged and not split), count(*) filter (split and merged)
        from fates
    )
