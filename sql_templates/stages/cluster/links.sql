-- One row for each candidate pair whose records are in one cluster.
select candidates.*, cast(null as integer) as rank
from {{ candidates }} as candidates join {{ members }} as l on l.record = left_record join {{ members }} as r on r.record = right_record
where l.cluster = r.cluster
