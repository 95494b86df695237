-- One row: the clusters, those of two records, the pairs within clusters, the false ones expected among those, and the
-- true ones expected between clusters.
with sizes as (
    select count(*) as size, sum(sure) as sure, sum(sure * sure) as squares from {{ members }} group by cluster
)
select
    count(*), count(case when size = 2 then 1 end), sum(size * (size - 1) // 2),
    greatest(sum(size * (size - 1) - (sure * sure - squares)) / 2, 0),
    (select coalesce(sum(pairs), 0) from {{ ties }})
from sizes
