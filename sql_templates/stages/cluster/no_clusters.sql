-- No rows, with the columns of `clusters`.
select left_id as id, left_id as cluster from {{ links }} where false
