-- One row for each of these fields and each likely match, with the words of both values, if they are short, and the left
-- record's codes. Matches that agree are left out of the fields that have single words. The order goes by the values.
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
texts as (
{% for i, has_phrases in fields.items() %}
    select {{ i }} as field, right_record, left_text{{ i }} as left_text, right_text{{ i }} as right_text{% for j in varied %}, l{{ j }}{% endfor +%}
    from likely where l{{ i }} <> r{{ i }}{% if has_phrases %} or l{{ i }} = r{{ i }}{% endif +%}
    {{ "union all" if not loop.last }}
{% endfor %}
)
select
    field, {{ plain("left_text", accents) }} as left_words, {{ plain("right_text", accents) }} as right_words
    {%- for j in varied %}, l{{ j }}{% endfor %}, right_record
from texts where greatest(length(left_text), length(right_text)) <= {{ longest }}
order by all
