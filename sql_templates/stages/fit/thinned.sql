-- One row for each record of a side that a fit sees.
select * from {{ records }} where {{ side }}_record not in (select record from {{ surplus }})
