-- One row for each of these fields and each set of tests that its values pass, where they do not agree: the pairs of
-- `pairs` that do so. The fields are stacked, so that the tests are planned and compiled once.
{% from "stages/score/_likeness.sql" import alike, measures %}
{% from "stages/score/_texts.sql" import text, looked_up %}
with both_sides as (
    select l.*, r.*, p.mass{{ ", drawn_for" if drawn_by_field }}
    from {{ pairs }} as p
    join {{ scorer.left }} as l on l.left_record = p.left_record
    join {{ scorer.right }} as r on r.right_record = p.right_record
),
differing as materialized (
{% for i, parent in parents.items() %}
    select
        both_sides.*, {{ i }} as field, {{ 0 if parent is none else "cast(l%d <> r%d as integer)" % (parent, parent) }} as parent_disagrees,
        l{{ i }} as l, r{{ i }} as r,
    {% if i in scorer.texts %}
        left_text{{ i }} as left_text, right_text{{ i }} as right_text
    from both_sides
    {% else %}
        {{ text(scorer.data, "left", i) }} as left_text, {{ text(scorer.data, "right", i) }} as right_text
    from both_sides
    {{ looked_up(scorer.data, "left", i, "join") }}{{ looked_up(scorer.data, "right", i, "join") }}
    {% endif %}
    where l{{ i }} <> r{{ i }}{{ " and drawn_for = " ~ i if drawn_by_field }}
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
        field, parent_disagrees,
        {% for like in likes %}
        cast(coalesce({{ alike("", like) }}, false) as integer) as test{{ loop.index0 }},
        {% endfor %}
        round(sum(mass), 6) as mass
    from measured group by all
) order by all
