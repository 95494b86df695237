-- One row for each record, as a cluster of its own. `belonging` is the chance that a record belongs in its cluster.
select left_record as record, left_place as cluster, left_sources as sources, cast(1 as double) as belonging
from {{ data.left_records }}
