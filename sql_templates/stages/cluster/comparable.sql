-- One row: the share of pairs that are not within a source that is free of duplicates.
select 1 - sum(case when left_sources > 0 then n * n else 0 end) / (sum(n) * sum(n))
from (select left_sources, cast(count(*) as double) as n from {{ data.left_records }} group by left_sources) as sources
