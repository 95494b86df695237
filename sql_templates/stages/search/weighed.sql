-- One row for each joined pair that reaches the floor{{ ", or whose fields alone would give it even odds" if even_odds is not none }}.
{% from "stages/score/_compare.sql" import without_conflict %}
{% from "stages/score/_weights.sql" import levels_and_gaps, scored %}
{% from "stages/search/_bounds.sql" import best, least_weight %}
with both_sides as (
    select l.*, r.*
    {% if plan.exact %}
    from {{ joined }} as joined
    {% else %}
    from (select distinct * from {{ joined }}) as joined
    {% endif %}
    join {{ right }} as r on r.right_record = joined.right_record
    join {{ eligible }} as l on l.left_record = joined.left_record
),
{% if upper_bounds %}
-- Comparing text is slow, so first weigh each pair as if its values that do not agree were as similar as they can be.
possible as (
    select * from both_sides
    where 0
        {% for agrees, differs in upper_bounds %}
        {% set i = loop.index0 %}
        + case when l{{ i }} = r{{ i }} then {{ best(agrees) }} when l{{ i }} <> r{{ i }} then {{ best(differs) }} else 0 end
        {% endfor %}
        >= {{ least_weight(plan) }}
),
{% endif %}
{{ scored("possible" if upper_bounds else "both_sides", scorer, least_weight(plan)) }}
select left_record, right_record, weight{{ levels_and_gaps(scorer, gaps) if gaps is not none }}
from scored
where (weight >= {{ least_weight(plan) }}{% if even_odds is not none %} or fields_weight >= {{ even_odds }}{% endif %})
{% if gaps is none %}
{{ without_conflict(scorer.model) }}
{% endif %}
{% if decisions %}
    and not exists (
        select 1 from {{ decisions }} as decisions where decisions.left_record = scored.left_record and decisions.right_record = scored.right_record
    )
{% endif %}
