-- No rows, with the columns of `changes`.
select 0 as batch, timestamp '2000-01-01' as changed_at, '' as change, '' as cluster, '' as other where false
