-- One row for each candidate pair of the records that are to be clustered again, and the new ones.
select * from {{ known }}
where left_record not in (select left_record from {{ gone }}) and right_record not in (select left_record from {{ gone }})
union all
select * from {{ pairs }}
