-- One row for each field of a pair, with its level and weight, and its values if it is a plain column.
{% from "stages/score/_bits.sql" import log2 %}
{% from "stages/score/_compare.sql" import level_name %}
{% from "stages/score/_plainly.sql" import weighed_plainly %}
{% from "stages/score/_texts.sql" import text %}
{% set is_dedupe = summary.clusters is not none %}
{% macro is_id(column, asked) %}cast({{ column }} as varchar) = (select {{ asked }}_text from asked){% endmacro %}
{% set is_asked -%}
({{ is_id("left_id", "of_left") }} and {{ is_id("right_id", "of_right") }}
    {%- if is_dedupe %} or {{ is_id("left_id", "of_right") }} and {{ is_id("right_id", "of_left") }}{% endif %})
{%- endset %}
-- An argument is read once, where it cannot be taken for a column of the same name.
with asked as (select cast(of_left as varchar) as of_left_text, cast(of_right as varchar) as of_right_text),
candidate as (
    select 0 as choice
    {% for field in model.fields %}
    , {{ (field.name ~ "_level") | name }} as level{{ loop.index0 }}, {{ (field.name ~ "_weight") | name }} as weight{{ loop.index0 }}
    {% endfor %}
    from {{ schema }}candidates where {{ is_asked }}
),
{% if weighing and is_dedupe %}
{% set data = weighing.data %}
two as (select * from linkdb_index where {{ is_id("left_id", "of_left") }} or {{ is_id("left_id", "of_right") }}),
coded as (
    select earlier.*
    {% for profile in data.profiles %}
    {% set i = loop.index0 %}
    , later.l{{ i }} as r{{ i }}{{ ", later.left_text%d as right_text%d" % (i, i) if profile.form == "text" }}
    {{- ", later.left_respelled%d as right_respelled%d" % (i, i) if i in weighing.respelled }}
    {% endfor %}
    from two as earlier join two as later on earlier.left_place < later.left_place
),
both_sides as (
    select *
    {% for i in weighing.texts %}
    {% if data.profiles[i].form != "text" %}
    , {{ text(data, "left", i) }} as left_text{{ i }}, {{ text(data, "right", i) }} as right_text{{ i }}
    {% endif %}
    , cast(round({{ log2("(select count(l%d) from linkdb_index where left_counted) / nullif(holders%d, 0)" % (i, i)) }}) as integer) as right_bits{{ i }}
    {% endfor %}
    from (
        select *{% for i in weighing.texts %}, (select count(*) from linkdb_index as held where held.left_counted and held.l{{ i }} = coded.r{{ i }}) as holders{{ i }}{% endfor +%}
        from coded
    ) as counted
),
{% elif weighing %}
both_sides as (select * from linkdb_left cross join linkdb_right where {{ is_asked }}),
{% endif %}
{% if weighing %}
{{ weighed_plainly(weighing.scorer, weighing.nicknames) }},
{% endif %}
pair as (
    select * from candidate
    {% if weighing %}
    union all
    select 1{% for field in model.fields %}, {{ level_name(loop.index0, field) }}, weight{{ loop.index0 }} / {{ BIT }}{% endfor %} from scored
    {% endif %}
    order by choice limit 1
)
select
    unnest([{{ model.fields | map(attribute="name") | map("literal") | join(", ") }}]) as field,
    {% for side in ("left", "right") if shown %}
    unnest([{% for each in shown %}cast({{ side[0] ~ "." ~ each[side] | name if each[side] else "null" }} as varchar), {% endfor %}])
        as {{ side }}_value,
    {% endfor %}
    {% for part in ("level", "weight") %}
    unnest([{% for field in model.fields %}pair.{{ part }}{{ loop.index0 }}, {% endfor %}]) as {{ part }}{{ "," if not loop.last }}
    {% endfor %}
from pair
{% for side in ("left", "right") if shown %}
join {{ side }}_rows as {{ side[0] }} on {{ is_id(side[0] ~ "." ~ summary[side].id | name, "of_" ~ side) }}
{% endfor %}
