-- One row for each left record of a run that serves as the reference, with its partner if it has one.
select cast(l.{{ id | name }} as varchar) as left_id, cast(links.right_id as varchar) as right_id
from left_rows as l
left join links on links.left_id = l.{{ id | name }}
