-- One row for each pair that agrees on most of the information that both records hold, unless it has `least` personal
-- fields or more and differs on them all, as housemates do.
select p.right_record
from {{ pairs }} as p
join {{ scorer.left }} as l on l.left_record = p.left_record
join {{ scorer.right }} as r on r.right_record = p.right_record
where 0{% for i in fields %} + coalesce(cast(l{{ i }} = r{{ i }} as integer) - {{ share | literal }}, 0) * agree_bits{{ i }}{% endfor %} >= 0
{% if personal %}
    and ({% for i in personal %}l{{ i }} = r{{ i }} or {% endfor %}

        0{% for i in personal %} + cast(l{{ i }} is not null and r{{ i }} is not null as integer){% endfor %} < {{ least }})
{% endif %}
{% if is_strict and personal | length > 1 %}
    or ({% for i in personal %}l{{ i }} = r{{ i }}{{ " and " if not loop.last }}{% endfor %})
{% endif %}
