-- One row for each pair that was scored, with each field's level and weight.
{% from "stages/resolve/_ids.sql" import by_id %}
{% from "stages/score/_compare.sql" import level_name %}
with compared as (
{% include "stages/score/compared.sql" %}

)
select
    left_id, right_id, c.weight / {{ BIT }} as weight, round(c.probability, 6) as probability, c.pass,
    links.left_record is not null as linked
    {% for field in scorer.model.fields %}
    {% set i = loop.index0 %}
    , {{ level_name(i, field) }} as {{ (field.name ~ "_level") | name }}
    , weight{{ i }} / {{ BIT }} as {{ (field.name ~ "_weight") | name }}
    {% endfor %}
from {{ pairs }} as c
join compared on compared.left_record = c.left_record and compared.right_record = c.right_record
join {{ scorer.data.left_ids }} as left_ids on left_ids.left_record = c.left_record
join {{ scorer.data.right_ids }} as right_ids on right_ids.right_record = c.right_record
left join {{ links }} as links on links.left_record = c.left_record and links.right_record = c.right_record
order by {{ by_id("left_id") }}, c.weight desc, {{ by_id("right_id") }}
