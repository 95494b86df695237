-- One row for each of these fields and each set of levels that its values pass, where they neither agree nor are
-- neighbours: the pairs of `pairs` that do so. The fields are stacked, so that the levels are planned and compiled once.
{% from "stages/score/_compare.sql" import measures, same_numbers, similar, with_neighbours %}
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
        both_sides.*, {{ i }} as field, l{{ i }} as l, r{{ i }} as r,
        {% if parent is none %}0{% else %}cast(l{{ parent }} <> r{{ parent }} as integer){% endif %} as parent_disagrees,
    {% if i in scorer.words %}
        left_respelled{{ i }} as left_respelled, right_respelled{{ i }} as right_respelled,
    {% else %}
        cast(null as varchar) as left_respelled, cast(null as varchar) as right_respelled,
    {% endif %}
    {% if i in scorer.texts %}
        left_text{{ i }} as left_text, right_text{{ i }} as right_text
    from both_sides
    {% else %}
        {{ text(scorer.data, "left", i) }} as left_text, {{ text(scorer.data, "right", i) }} as right_text
    from both_sides
    {{ looked_up(scorer.data, "left", i, "join") }}{{ looked_up(scorer.data, "right", i, "join") }}
    {% endif %}
    {% if i in scorer.neighbours %}
    {{ with_neighbours(i, scorer.neighbours[i]) }}
    {% endif %}
    where l{{ i }} <> r{{ i }}{{ " and similarity is null" if i in scorer.neighbours }}
    {% if drawn_by_field %}
        and drawn_for = {{ i }}
    {% endif %}
    {% if parent is not none %}
        and l{{ parent }} is not null and r{{ parent }} is not null
    {% endif %}
    {{ "union all" if not loop.last }}
{% endfor %}
),
measured as (
    select *
    {{ measures(measured) }}
    {% if numbered %}
    , case when field in ({{ numbered | join(", ") }}) then {{ same_numbers("left_text", "right_text") }} else true end as same_numbers
    {% endif %}
    from differing
),
tested as (
    select field, parent_disagrees, mass
        {% for level, suited in levels %}
        {% set passes %}cast(coalesce({{ similar(level) }}, false) as integer){% endset %}
        {% if suited | length == parents | length %}
        , {{ passes }}
        {% else %}
        , case when field in ({{ suited | join(", ") }}) then {{ passes }} else 0 end
        {% endif %}
            {{ "* cast(same_numbers as integer)" if numbered and level.kind.heeds_numbers }} as passes{{ loop.index0 }}
        {% endfor %}
    from measured
)
select * from (
    select field, parent_disagrees{% for _ in levels %}, passes{{ loop.index0 }}{% endfor %}, round(sum(mass), 6) as mass
    from tested group by all
) order by all
