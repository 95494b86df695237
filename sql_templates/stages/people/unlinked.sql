-- One row for each left record whose person has no link, and why.
{% from "stages/resolve/_ids.sql" import by_id %}
{% if "left" in data.people %}
select own.left_id, reason, candidates, best_weight, best_probability
from {{ data.people.left }} as people
join {{ data.left_ids }} as own on own.left_record = record
join {{ data.left_ids }} as first on first.left_record = person
join {{ unlinked }} as unlinked on unlinked.left_id = first.left_id
order by {{ by_id("own.left_id") }}
{% else %}
select * from {{ unlinked }}
{% endif %}
