-- One row for each of these fields and each likely match, with the words of both values, if they are short, and the left
-- record's codes. Except in free text, those that agree but for a typing error are left out, as they need no spelling.
{% from "stages/score/_levels.sql" import one_error %}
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
{% for i in fields %}
    select {{ i }} as field, right_record, left_text{{ i }} as left_text, right_text{{ i }} as right_text{% for j in varied %}, l{{ j }}{% endfor +%}
    from likely where l{{ i }} <> r{{ i }}{% if i in free_texts %} or l{{ i }} = r{{ i }}{% endif +%}
    {{ "union all" if not loop.last }}
{% endfor %}
)
select
    field, {{ plain("left_text", accents) }} as left_words, {{ plain("right_text", accents) }} as right_words
    {%- for j in varied %}, l{{ j }}{% endfor %}, right_record
from texts
where case
    when greatest(length(left_text), length(right_text)) > {{ longest }} then false
    {% if free_texts %}
    when field in ({{ free_texts | join(", ") }}) then true
    {% endif %}
    else not coalesce({{ one_error("left_text", "right_text") }}, false)
end
order by all
