-- One row for each record of a side of a finished run, with its person.
select own.{{ side }}_record as record, first.{{ side }}_record as person, cast(1 as double) as belonging
from clusters
join {{ ids }} as own on cast(own.{{ side }}_id as varchar) = clusters.id
join {{ ids }} as first on cast(first.{{ side }}_id as varchar) = clusters.cluster
where side = {{ side | literal }}
