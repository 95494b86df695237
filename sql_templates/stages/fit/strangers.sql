-- One row for each of a field's levels by rare words: the pairs of different people there, of all and of those whose
-- first parents agree. A pair counts for one over its rivals, less one that may be the partner, so these give u for a
-- pair that has none. Before there are `matches`, the most similar values are guessed to be them.
{% from "stages/score/_compare.sql" import passes %}
with levelled as materialized (
    select
        left_code, right_code,
        case{% for number, level in levels.items() %} when {{ passes(level) }} then {{ number }}{% endfor %} end as level,
        1e0 / greatest(rivals - {{ 0 if is_dedupe else 1 }}, 1)
        {% if not matches %}
            * case when numbers_differ{{ "" if is_dedupe else " or rivals > 1" }} then 1
                else 1 - {{ guess | literal }} * similarity / {{ SIMILARITY }} end
        {% endif %}
            as counts_for
    from {{ neighbours }} as neighbours{{ i }} where left_code <> right_code
),
pairs as (
    select level, counts_for * l.n * r.n as of_all, 0e0 as in_family
    from levelled
    join (select l{{ i }}, count(*) as n from {{ left }} group by all) as l on l{{ i }} = left_code
    join (select r{{ i }}, count(*) as n from {{ right }} group by all) as r on r{{ i }} = right_code
    {% if parent is not none %}
    union all
    select level, 0e0, counts_for * l.n * r.n
    from levelled
    join (select l{{ i }}, l{{ parent }}, count(*) as n from {{ left }} group by all) as l on l{{ i }} = left_code
    join (select r{{ i }}, r{{ parent }}, count(*) as n from {{ right }} group by all) as r
        on r{{ i }} = right_code and r{{ parent }} = l{{ parent }}
    {% endif %}
    {% if matches %}
    union all
    select level, -counts_for * mass, {% if parent is none %}0e0{% else %}case when l{{ parent }} = r{{ parent }} then -counts_for * mass else 0e0 end{% endif +%}
    from {{ matches }} join {{ left }} using (left_record) join {{ right }} using (right_record)
    join levelled on left_code = l{{ i }} and right_code = r{{ i }}
    {% endif %}
)
select level, round(sum(of_all), 3) as of_all, round(sum(in_family), 3) as in_family
from pairs where level is not null group by level
