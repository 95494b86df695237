-- One row for each of a side's records that is in a block, with its codes and its pattern of missing fields.
{% set s = side[0] %}
select
    records.{{ side }}_record, {{ "block" if keys else 0 }} as block,
    {% for i in range(fields) %}records.{{ s }}{{ i }}, {% endfor %}

    concat({% for i in range(fields) %}case when records.{{ s }}{{ i }} is null then '1' else '0' end{{ ", " if not loop.last }}{% endfor %}) as missing
from {{ data.records(side) }} as records
{% if keys %}
join {{ rules[side] }} as keys on keys.{{ side }}_record = records.{{ side }}_record
join {{ block_numbers }} as block_numbers on {% for k in range(keys) %}block_numbers.r{{ k }} = keys.{{ s }}{{ k }}{{ " and " if not loop.last }}{% endfor %}
{% endif %}
