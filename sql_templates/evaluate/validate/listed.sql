-- One row for each left record that the reference lists, with its partner, and how many answers it is given.
select
    l.record as left_record, min(r.record) as reference_partner,
    count(distinct coalesce(r.record, 0)) as answers, min(l.text) as id
from {{ lefts }} as l
join {{ rights }} as r using (position)
group by l.record
