-- One row for each record that is to be regrouped.
select place, cluster, sources from {{ reviewed }} order by place
