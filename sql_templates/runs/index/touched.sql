-- One row for each record of a person who loses a record, or has one that is a candidate of a new record.
select * from {{ index.records }} where cluster in (
    select cluster from {{ index.records }}
    where left_record in (select right_record from {{ pairs }} union all select left_record from {{ gone }})
)
