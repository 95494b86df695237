-- No rows, with the columns of `relinks`.
select left_id, right_id, cast(0 as double) as relinked, true as in_block from links where false
