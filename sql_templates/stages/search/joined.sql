-- One row for each pair that each key makes. The keys of an exact search never overlap.
{% from "stages/score/_weights.sql" import within %}
{% from "stages/score/_likeness.sql" import key %}
{% from "stages/search/_bounds.sql" import least_weight %}
{% for join in joins %}
select left_record, right_record
{% if plan.exact %}
from (select * from {{ records }} where key{{ loop.index0 }} and not waits) as l
{% else %}
from (select * from {{ records }} where top >= {{ least_weight(plan) }}) as l
{% endif %}
{% for i in join.buckets %}
cross join (values (0), (1)) as bucket{{ i }}(step)
{% endfor %}
{% for i, typos in join.typos.items() %}
join {{ typos }} as typos{{ i }} on typos{{ i }}.typed = l{{ i }}
{% endfor %}
{% if plan.max_block_size is none %}
join {{ right }} as r on {{ block or "true" }}
{% else %}
join (
    select *, count(*) over (partition by 0{% for i in join.within %}, r{{ i }}{% endfor %}) as block_size from {{ right }}
) as r on {{ block or "true" }} and block_size <= {{ plan.max_block_size }}
{% endif %}
{% for i, (low, width) in join.buckets.items() %}
    and r{{ i }} // {{ width }} = (cast(l{{ i }} as bigint) + {{ low }}) // {{ width }} + bucket{{ i }}.step
{% endfor %}
{% for i in join.typos %}
    and r{{ i }} = typos{{ i }}.meant
{% endfor %}
{% for i, like in join.same_key.items() %}
    and {{ key(like, "right_text" ~ i) }} = {{ key(like, "left_text" ~ i) }}
{% endfor %}
{% for i, (comparison, level) in join.within.items() %}
    and {{ within(i, comparison, level) }}
{% endfor %}
{% for i, is_missing in join.right_missing.items() %}
    and r{{ i }} is {{ "null" if is_missing else "not null" }}
{% endfor %}
{% for i, (comparison, level) in join.beyond.items() %}
    {% if level == 0 %}
    {# A join checks a plain comparison before it gathers the pair, and any other condition after. #}
    and coalesce(l{{ i }}, {{ comparison.no_code }}) is distinct from r{{ i }}
    {% else %}
    and not coalesce({{ within(i, comparison, level) }}, false)
    {% endif %}
{% endfor %}
{{ "union all" if not loop.last }}
{% endfor %}
{{ "limit %d" % limit if limit }}
