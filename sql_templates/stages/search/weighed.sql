-- One row for each joined pair that reaches the floor{{ ", or whose fields alone would give it even odds" if even is not none }}.
{% from "stages/score/_weights.sql" import levels_and_gaps, scored %}
{% from "stages/search/_bounds.sql" import best %}
with both_sides as (
    select l.*, r.*
    from {{ "joined" if exact else "(select distinct * from joined) as joined" }}
    join {{ right }} as r on r.right_record = joined.right_record
    join seekers as l on l.left_record = joined.left_record
),
{% if hopes %}
-- Comparing text is slow, so first weigh each pair as if its values that do not agree were as alike as they can be.
hopeful as (
    select * from both_sides
    where 0
        {% for agrees, differs in hopes %}
        {% set i = loop.index0 %}
        + case when l{{ i }} = r{{ i }} then {{ best(agrees) }} when l{{ i }} <> r{{ i }} then {{ best(differs) }} else 0 end
        {% endfor %}
        >= greatest(floor, {{ floor }})
),
{% endif %}
{{ scored("hopeful" if hopes else "both_sides", comparisons, lookalikes, "greatest(floor, %s)" % floor) }}
select left_record, right_record, weight{{ levels_and_gaps(comparisons | length, gaps) if gaps is not none }}
from scored where (weight >= greatest(floor, {{ floor }}){{ " or fields_weight >= %d" % even if even is not none }})
{% if ruled %}
    and not exists (
        select 1 from rulings where rulings.left_record = scored.left_record and rulings.right_record = scored.right_record
    )
{% endif %}
