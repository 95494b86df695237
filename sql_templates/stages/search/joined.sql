-- One row for each pair that each key makes. The keys of an exact search never overlap.
{% from "stages/score/_compare.sql" import in_band, key, passes, with_neighbours %}
{% from "stages/search/_bounds.sql" import least_weight %}
{# Whether field i agrees, or is at one of these levels. Null where a side is missing. #}
{% macro at_any(i, levels) -%}
(l{{ i }} = r{{ i }}
    {%- for band in levels.bands %} or {{ in_band(i, band) }}{% endfor %}
    {%- for level in levels.similarities %} or {{ passes(level) }}{% endfor %})
{%- endmacro %}
{% macro logarithm(code) %}ln(greatest(abs(cast({{ code }} as double)), 0.5e0)){% endmacro %}
{% for join in joins %}
select left_record, right_record
{% if plan.exact %}
from (select * from {{ records }} where key{{ loop.index0 }} and not waits) as l
{% else %}
from (select * from {{ records }} where top >= {{ least_weight(plan) }}) as l
{% endif %}
{% for i in join.buckets | list + join.log_buckets | list %}
cross join (values (0), (1)) as bucket{{ i }}(step)
{% endfor %}
{% for i, typos in join.typos.items() %}
join {{ typos }} as typos{{ i }} on typos{{ i }}.typed = l{{ i }}
{% endfor %}
{% for i, near in join.neighbours.items() %}
join {{ near.table }} as neighbours{{ i }} on neighbours{{ i }}.left_code = l{{ i }}
    and (neighbours{{ i }}.left_code = neighbours{{ i }}.right_code{% for level in near.levels %} or {{ passes(level) }}{% endfor %})
{% endfor %}
{% if plan.max_block_size is none %}
join {{ right }} as r on {{ block }}
{% else %}
join (
    select *, count(*) over (partition by 0{% for i in join.fields %}, r{{ i }}{% endfor %}) as block_size from {{ right }}
) as r on {{ block }} and block_size <= {{ plan.max_block_size }}
{% endif %}
{# The equalities that make the pairs. #}
{% for i, (low, width) in join.buckets.items() %}
    and r{{ i }} // {{ width }} = (cast(l{{ i }} as bigint) + {{ low }}) // {{ width }} + bucket{{ i }}.step
{% endfor %}
{% for i, gap in join.log_buckets.items() %}
    and floor({{ logarithm("r" ~ i) }} / {{ (2 * gap) | literal }})
        = floor(({{ logarithm("l" ~ i) }} - {{ gap | literal }}) / {{ (2 * gap) | literal }}) + bucket{{ i }}.step
{% endfor %}
{% for i in join.neighbours %}
    and r{{ i }} = neighbours{{ i }}.right_code
{% endfor %}
{% for i in join.typos %}
    and r{{ i }} = typos{{ i }}.meant
{% endfor %}
{# A value may have no key, as one letter has no stem. It must still meet the values that agree with it. #}
{% for level in join.same_key %}
    and coalesce({{ key(level, level.right) }}, cast({{ level.right.code }} as varchar))
        = coalesce({{ key(level, level.left) }}, cast({{ level.left.code }} as varchar))
{% endfor %}
{% for i in join.agree %}
    and l{{ i }} = r{{ i }}
{% endfor %}
{# The filters that keep those of the region. #}
{% for i in join.right_missing %}
    and r{{ i }} is null
{% endfor %}
{% for i in join.right_present %}
    and r{{ i }} is not null
{% endfor %}
{# A join checks a plain comparison such as this before it gathers the pair, and any other condition after. #}
{% for i, no_code in join.not_agreeing.items() %}
    and coalesce(l{{ i }}, {{ no_code }}) is distinct from r{{ i }}
{% endfor %}
{% for i, table in join.looked_up.items() %}
{{ with_neighbours(i, table) }}
{% endfor %}
where true
{% for i, levels in join.within.items() %}
    and {{ at_any(i, levels) }}
{% endfor %}
{% for i, levels in join.beyond.items() %}
    and not coalesce({{ at_any(i, levels) }}, false)
{% endfor %}
{{ "union all" if not loop.last }}
{% endfor %}
{% if limit %}
limit {{ limit }}
{% endif %}
