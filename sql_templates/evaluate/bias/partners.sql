-- One row for each left record, with the right record that the run links it to, if any.
select l.linkdb_row as left_record, r.linkdb_row as run_partner, r.linkdb_row is not null as linked
from left_rows as l
left join links on links.left_id = l.{{ summary.left.id | name }}
left join right_rows as r on r.{{ summary.right.id | name }} = links.right_id
