-- One row for agreement and for each of a field's levels by rare words: its pairs, and those that look like matches with no model.
-- A pair counts for one over its rivals, so that these give u for a pair that has none. In a link, one rival may be the
-- partner, and only a value's nearest neighbour looks like a match. Among duplicates, a value that several things
-- hold, as a chain's branches do, is a match for only one of them.
{% from "stages/score/_compare.sql" import passes %}
with levelled as (
    select
        case when left_code = right_code then 0{% for number, level in levels.items() %} when {{ passes(level) }} then {{ number }}{% endfor %} end as level,
        cast(l.n as double) * r.n / greatest(rivals - {{ 0 if is_dedupe else 1 }}, 1) as pairs,
        {{ "1e0 / greatest(coalesce(l_counted.n, 1), coalesce(r_counted.n, 1))" if is_dedupe else "cast(rivals = 1 as integer)" }} * case difference
            {% for guess in guesses %}
            when {{ loop.index0 }} then {{ guess | literal }}
            {% endfor %}
        end * case when difference = 0 then 1 else power(similarity / {{ SIMILARITY }}, 2) end as guess
    from {{ neighbours }} as neighbours{{ i }}
    join (select l{{ i }}, count(*) as n from {{ left }} group by l{{ i }}) as l on l{{ i }} = left_code
    join (select r{{ i }}, count(*) as n from {{ right }} group by r{{ i }}) as r on r{{ i }} = right_code
    {% for side in ("left", "right") if is_dedupe %}
    left join (select r{{ i }} as code, count(*) as n from {{ counted }} group by r{{ i }}) as {{ side[0] }}_counted
        on {{ side[0] }}_counted.code = {{ side }}_code
    {% endfor %}
)
select level, round(sum(pairs), 3) as pairs, round(sum(pairs * guess), 3) as guessed from levelled where level is not null group by level
