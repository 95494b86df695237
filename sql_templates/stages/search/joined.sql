-- One row for each pair that each key makes. The keys of an exact search never overlap.
{% from "stages/score/_weights.sql" import within %}
{% from "stages/score/_likeness.sql" import key %}
{% for region in keys %}
select left_record, right_record
from (select * from {{ "reach where key%d and not waits" % loop.index0 if exact else "seekers where top >= %s" % floor }}) as l
{% for slot in region %}
    {% set i, each = loop.index0, comparisons[loop.index0] %}
    {% if slot.joined and slot.worst and each.bands %}
cross join (values (0), (1)) as side{{ i }}(step)
    {% elif slot.joined and slot.worst and each.likes[slot.worst - 1].test == "typo" %}
join typos_{{ i }} on typos_{{ i }}.typed = l{{ i }}
    {% endif %}
{% endfor %}
{% if crowd is none %}
join {{ right }} as r
{% else %}
join (
    select *, count(*) over (partition by 0{% for slot in region %}{{ ", r" ~ loop.index0 if slot.joined }}{% endfor %}) as crowd
    from {{ right }}
) as r
{% endif %}
    on {{ block or "true" }}{{ "" if crowd is none else " and crowd <= %d" % crowd }}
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
    {% if slot.best == 1 %}
    {# A join checks a plain comparison before it gathers the pair, and any other condition after. #}
    and coalesce(l{{ i }}, {{ each.no_code }}) is distinct from r{{ i }}
    {% elif slot.best %}
    and not coalesce({{ within(i, each, slot.best - 1) }}, false)
    {% endif %}
{% endfor %}
{{ "union all" if not loop.last }}
{% endfor %}
{{ "limit %d" % limit if limit }}
