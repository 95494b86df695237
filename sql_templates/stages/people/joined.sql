-- One row for each record of a side, with its person once the strays have joined theirs.
select record, coalesce(partner, people.person) as person, belonging * coalesce(probability, 1) as belonging
from {{ people }} as people left join {{ strays }} as strays on strays.person = people.person and probability > {{ LIKELY }}
