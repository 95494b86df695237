-- One row for each pair of another linkage, with the ids as this run's records have them.
select l.{{ summary.left.id | name }} as left_id, r.{{ summary.right.id | name }} as right_id
from {{ records }} as record
join left_rows as l on l.linkdb_row = record.left_record
join right_rows as r on r.linkdb_row = record.reference_partner
