-- One row: the pairs of plain copies that a fit sees.
select count(*) from {{ copies }} where right_record not in (select record from {{ surplus }})
