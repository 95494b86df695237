-- One row for each block and pattern: its right records.
select block, pattern, count(*) as records from {{ blocked.right }} join {{ patterns.right }} using (missing) group by all
