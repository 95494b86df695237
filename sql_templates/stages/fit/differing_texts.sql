-- One row for each of these fields and each likely match that differs on it, with the words of both values, if short.
{% from "stages/words/_plain.sql" import plain %}
with likely as materialized (
    select l.*, r.*
    from {{ pairs }} as p
    join {{ scorer.left }} as l on l.left_record = p.left_record
    join {{ scorer.right }} as r on r.right_record = p.right_record
    where mass >= {{ least_probability | literal }}
    {% if scorer.data.is_one_table %}
        and p.left_record in (select right_record from {{ scorer.data.counted }})
    {% endif %}
),
differing as (
{% for i in fields %}
    select {{ i }} as field, left_record, right_record, left_text{{ i }} as left_text, right_text{{ i }} as right_text
    from likely where l{{ i }} <> r{{ i }}
    {{ "union all" if not loop.last }}
{% endfor %}
),
-- A record with many partners speaks once.
once_each as (
    select
        *,
        row_number() over (partition by field, left_record order by right_text) as left_turn,
        row_number() over (partition by field, right_record order by left_text) as right_turn
    from differing
    where greatest(length(left_text), length(right_text)) <= {{ longest }}
)
select field, {{ plain("left_text", accents) }} as left_words, {{ plain("right_text", accents) }} as right_words
from once_each where left_turn = 1 and right_turn = 1
