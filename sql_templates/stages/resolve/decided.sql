-- One row for each link made so far.
select p.left_record, p.right_record, weight, probability, {{ number }} as pass, cast(null as integer) as rank
from probabilities as p join greedy on greedy.left_record = p.left_record and greedy.right_record = p.right_record
{% if number != first %}
union all
select * from decided
{% endif %}
