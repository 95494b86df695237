-- One row for each of several tables: its records, and those that are in a cluster with a record of another table.
with spread as (
    select cluster from clusters group by cluster having min(source) <> max(source)
)
select source, count(*) as records, count(spread.cluster) as shared
from clusters left join spread using (cluster)
group by source order by source
