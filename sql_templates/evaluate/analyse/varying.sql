-- One row: the share of the people with several records whose records differ on a column.
select coalesce(avg(cast(different > 1 as integer)), 0)
from (
    select count(distinct lower(cast(records.{{ column.name | name }} as varchar))) as different
    from {{ column.side }}_rows as records
    join clusters on clusters.id = cast(records.{{ id | name }} as varchar) and clusters.side = {{ column.side | literal }}
    group by clusters.cluster having count(*) > 1
) as people
