-- One row for each link whose two records are in one block.
select l.* exclude (missing), r.* exclude (block)
from links
join {{ data.left_ids }} using (left_id)
join {{ data.right_ids }} using (right_id)
join {{ blocked.left }} as l using (left_record)
join {{ blocked.right }} as r using (right_record)
where l.block = r.block
