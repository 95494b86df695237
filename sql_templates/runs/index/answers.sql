-- One row for each record of a batch. It has a cluster if its nearest person is more likely than not.
select
    id, case when best.probability > {{ LIKELY }} then best.cluster end as cluster, coalesce(best.probability, 0) as probability,
    best.cluster as nearest, second.cluster as runner_up, second.probability as runner_up_probability,
    best.* exclude (asked, rank, cluster, probability)
from (select linkdb_row, {{ id | name }} as id from {{ rows }}) as given
left join {{ found }} as best on best.asked = linkdb_row and best.rank = 1
left join {{ found }} as second on second.asked = linkdb_row and second.rank = 2
order by linkdb_row
