-- One row for each field of a candidate pair, with its level and weight, and its values if it is a plain column.
select
    unnest([{{ model.fields | map(attribute="name") | map("literal") | join(", ") }}]) as field,
    {% for side in ("left", "right") if shown %}
    unnest([{% for each in shown %}cast({{ side[0] ~ "." ~ each[side] | name if each[side] else "null" }} as varchar), {% endfor %}])
        as {{ side }}_value,
    {% endfor %}
    {% for part in ("level", "weight") %}
    unnest([{% for field in model.fields %}c.{{ (field.name ~ "_" ~ part) | name }}, {% endfor %}]) as {{ part }}{{ "," if not loop.last }}
    {% endfor %}
from (
    select * from {{ schema }}candidates
    where cast(left_id as varchar) = cast(of_left as varchar) and cast(right_id as varchar) = cast(of_right as varchar)
) as c
{% for side in ("left", "right") if shown %}
join {{ side }}_rows as {{ side[0] }} on {{ side[0] }}.{{ summary[side].id | name }} = c.{{ side }}_id
{% endfor %}
