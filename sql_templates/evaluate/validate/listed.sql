-- One row for each left record that the reference lists, with its partner, and how many answers it is given.
select
    {% if by_person %}
    -- The run may have made two people of one, or one of two. The partner that most pairs name is taken.
    l.record as left_record, mode(r.record order by r.record) as reference_partner, 1 as answers, min(l.text) as id
    {% else %}
    l.record as left_record, min(r.record) as reference_partner,
    count(distinct coalesce(r.record, 0)) as answers, min(l.text) as id
    {% endif %}
from {{ lefts }} as l
join {{ rights }} as r using (position)
group by l.record
