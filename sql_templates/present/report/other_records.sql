-- One row for each of a side's records that is not left out.
select * from {{ data.records(side) }} where {{ side }}_record not in (select record from {{ left_out }})
