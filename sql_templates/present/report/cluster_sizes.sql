-- One row for each size that a cluster has, with the number of clusters.
select size, count(*) as clusters from (select count(*) as size from clusters group by cluster) group by size order by size
