-- One row: the records that hold one value of field i, and how many values they have of each other field.
{% from "stages/prepare/_both.sql" import both %}
select count(*){% for j in fields %}, count(distinct l{{ j }}){% endfor %}

from {{ both(data, [i] + fields) }}
where l{{ i }} = {{ code }}
