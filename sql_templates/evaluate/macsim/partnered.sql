-- One row for each link whose two records are in one block.
select l.* exclude (missing), r.* exclude (block)
from links
join left_ids using (left_id)
join right_ids using (right_id)
join left_blocked as l using (left_record)
join right_blocked as r using (right_record)
where l.block = r.block
