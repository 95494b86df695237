-- One row: what the reference lists, and how many of the run's links are for records that it does not.
select
    count(listed.left_record),
    count(listed.left_record) - count(reference_partner),
    count(*) filter (linked and listed.left_record is null),
    count(*) filter (answers > 1),
    min(id) filter (answers > 1)
from {{ partners }}
left join {{ listed }} as listed using (left_record)
