-- One row for each record, once the update is done.
select * from stored.main.left_rows where linkdb_row not in (select left_record from {{ batch.gone }})
union all
select * from {{ batch.rows }}
