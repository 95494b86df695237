-- One row for each candidate pair of the people that are left once the strays have joined theirs.
select
    c.left_record, c.right_record, c.pass, links.rank, links.left_record is not null as linked,
    greatest(c.probability{% for side in strays %}, coalesce({{ side }}_strays.probability, 0){% endfor %}) as probability
from {{ candidates }} as c
left join {{ links }} as links on links.left_record = c.left_record and links.right_record = c.right_record
{% for side, table in strays.items() %}
join {{ people[side] }} as {{ side }}_people on {{ side }}_people.record = c.{{ side }}_record and {{ side }}_people.person = c.{{ side }}_record
left join {{ table }} as {{ side }}_strays on {{ side }}_strays.person = c.{{ side }}_record
    and {{ side }}_strays.resembles = c.{{ "right" if side == "left" else "left" }}_record
{% endfor %}
