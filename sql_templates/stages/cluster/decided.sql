-- One row for each candidate pair whose records are in one cluster.
select considered.*, cast(null as integer) as rank
from considered join members as l on l.record = left_record join members as r on r.record = right_record
where l.cluster = r.cluster
