-- One row for each pair that the keys make and that reaches the floor. Only the first key that holds a pair makes it.
{% from "score/_weights.sql" import levels_and_gaps, scored, within %}
{% from "score/_likeness.sql" import key %}
{% from "search/_bounds.sql" import best %}
{# Whether some field is not at its level or better. A join checks a plain comparison before it gathers the pair. #}
{% macro outside(levels) -%}
{% if levels.values() | list == [0] %}
{% set i = levels | first %}
coalesce(l{{ i }}, {{ comparisons[i].no_code }}) is distinct from r{{ i }}
{%- else %}
not coalesce(true{% for i, level in levels.items() %} and {{ within(i, comparisons[i], level) }}{% endfor %}, false)
{%- endif %}
{%- endmacro %}
with made as (
{% for region in keys %}
    select l.*, r.*
    from (select * from {{ "reach where key%d and not waits" % loop.index0 if exact else "seekers where top >= %s" % floor }}) as l
    {% for slot in region %}
        {% set i, each = loop.index0, comparisons[loop.index0] %}
        {% if slot.joined and slot.worst and each.bands %}
    cross join (values (0), (1)) as side{{ i }}(step)
        {% elif slot.joined and slot.worst and each.likes[slot.worst - 1].test == "typo" %}
    join typos_{{ i }} on typos_{{ i }}.typed = l{{ i }}
        {% endif %}
    {% endfor %}
    join {{ right }} as r on {{ block or "true" }}
    {% for slot in region %}
        {% set i, each = loop.index0, comparisons[loop.index0] %}
        {% if slot.joined and slot.worst and each.bands %}
        {% set low = [each.bands[slot.worst - 1][0], 0] | min %}
        {% set width = [each.bands[slot.worst - 1][1], 0] | max - low + 1 %}
        and r{{ i }} // {{ width }} = (cast(l{{ i }} as bigint) + {{ low }}) // {{ width }} + side{{ i }}.step
        {% elif slot.joined and slot.worst %}
        {% set like = each.likes[slot.worst - 1] %}
        and {{ "r" ~ i ~ " = typos_" ~ i ~ ".meant" if like.test == "typo"
            else key(like, "right_text" ~ i) ~ " = " ~ key(like, "left_text" ~ i) }}
        {% endif %}
        {% if slot.joined %}
        and {{ within(i, each, slot.worst) }}
        {% elif slot.right_missing != whole[i].right_missing %}
        and r{{ i }} is {{ "not " if slot.right_missing == "never" }}null
        {% endif %}
        {% if slot.best %}
        and {{ outside({i: slot.best - 1}) }}
        {% endif %}
    {% endfor %}
    {% for levels in (overlaps(region, keys[:loop.index0]) if not exact else ()) %}
        and {{ outside(levels) }}
    {% endfor %}
    {{ "union all" if not loop.last }}
{% endfor %}
),
{% if hopes %}
-- Comparing text is slow, so first weigh each pair as if its values that do not agree were as alike as they can be.
hopeful as (
    select * from made
    where 0
        {% for agrees, differs in hopes %}
        {% set i = loop.index0 %}
        + case when l{{ i }} = r{{ i }} then {{ best(agrees) }} when l{{ i }} <> r{{ i }} then {{ best(differs) }} else 0 end
        {% endfor %}
        >= greatest(floor, {{ floor }})
),
{% endif %}
{{ scored("hopeful" if hopes else "made", comparisons) }}
select left_record, right_record, weight{{ levels_and_gaps(comparisons | length, gaps) if gaps is not none }}
from scored where weight >= greatest(floor, {{ floor }})
{% if ruled %}
    and not exists (
        select 1 from rulings where rulings.left_record = scored.left_record and rulings.right_record = scored.right_record
    )
{% endif %}
