-- One row: how many of the reference's rows name no record of a side, and the first of them.
select count(*), min(position), arg_min_null(text, position)
from {{ matched }}
where {{ "record is null" if side == "left" else "unknown" }}
