-- One row for each of a left record's candidates, the link first, with the left record that took its right record.
{% from "runs/explanation/_shown.sql" import pairs_of %}
select
    cast(c.right_id as varchar), c.weight, c.probability, c.linked, cast(min(links.left_id) as varchar) as taken_by
from {{ pairs_of(id, "candidates", duplicates) }} as c
left join links on links.right_id = c.right_id and not c.linked{{ " and false" if duplicates }}
group by c.right_id, c.weight, c.probability, c.linked
order by c.linked desc, c.probability desc, c.weight desc, c.right_id
