-- One row for each block and pattern: its right records.
select block, pattern, count(*) as records from right_blocked join right_patterns using (missing) group by all
