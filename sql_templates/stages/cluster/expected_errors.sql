-- One row: the clusters, and the errors that are expected among pairs. A pair within a cluster is true if both of its
-- records belong there, and over a cluster's pairs those chances add up to ((Σp)² - Σp²) / 2.
with sums as (
    select count(*) as size, sum(belonging) as total, sum(belonging * belonging) as squares
    from {{ members }} group by cluster
)
select
    count(*) as clusters,
    count(case when size = 2 then 1 end) as clusters_of_two,
    sum(size * (size - 1) // 2) as pairs_within,
    greatest(sum(size * (size - 1) - (total * total - squares)) / 2, 0) as false_within,
    (select coalesce(sum(expected_pairs), 0) from {{ ties }}) as true_between
from sums
