-- One row: for each of these values, the share of its records that hold a known placeholder in another field.
{% from "stages/prepare/_both.sql" import both %}
select
{% for i, value in suspects %}
    avg(case when l{{ i }} = {{ value.code }} then
        case when false{% for j, placeholder in known if j != i %} or l{{ j }} = {{ placeholder.code }}{% endfor %} then 1e0 else 0e0 end
    end){{ "," if not loop.last }}
{% endfor %}
from {{ both(data, fields) }}
