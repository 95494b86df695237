-- One row for each link made so far.
select p.left_record, p.right_record, weight, probability, {{ number }} as pass, cast(null as integer) as rank
from {{ probabilities }} as p join {{ chosen }} as chosen on chosen.left_record = p.left_record and chosen.right_record = p.right_record
{% if links %}
union all
select * from {{ links }}
{% endif %}
