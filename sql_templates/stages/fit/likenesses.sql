-- One row for each of these fields and each set of tests that its values pass, where they do not agree: the pairs of
-- `pairs` that do so. The fields are stacked, so that the tests are planned and compiled once.
{% from "stages/score/_likeness.sql" import alike, measures %}
{% from "stages/score/_texts.sql" import text, looked_up %}
with both_sides as (
    select l.*, r.*, p.mass{{ ", drawn_for" if by_field }}
    from {{ pairs }} as p
    join left_weights as l on l.left_record = p.left_record
    join right_records as r on r.right_record = p.right_record
),
differing as materialized (
{% for i, (form, parent) in fields.items() %}
    select
        both_sides.*, {{ i }} as field, {{ 0 if parent is none else "cast(l%d <> r%d as integer)" % (parent, parent) }} as parted,
        l{{ i }} as l, r{{ i }} as r, {{ text("left", i, form) }} as left_text, {{ text("right", i, form) }} as right_text
    from both_sides
    {{ looked_up("left", i, form, "join") }}{{ looked_up("right", i, form, "join") }}
    where l{{ i }} <> r{{ i }}{{ " and drawn_for = " ~ i if by_field }}
    {{- "" if parent is none else " and l%d is not null and r%d is not null" % (parent, parent) }}
    {{ "union all" if not loop.last }}
{% endfor %}
),
measured as (
    select *
    {{ measures("", likes) }}
    from differing
)
select * from (
    select
        field, parted,
        {% for like in likes %}
        cast(coalesce({{ alike("", like) }}, false) as integer) as test{{ loop.index0 }},
        {% endfor %}
        round(sum(mass), 6) as mass
    from measured group by all
) order by all
