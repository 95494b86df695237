{# An answer settles the errors at `stake` in its own pair, and teaches the model about the pairs that have the same
   levels. Each further answer about those teaches less. `questions` has one row for each pair. #}
{% macro with_worth(questions, scorer) -%}
{% from "stages/score/_weights.sql" import scored %}
both_sides as (
    select l.*, r.*, stake
    from {{ questions }} as questions
    join {{ scorer.left }} as l on l.left_record = questions.left_record
    join {{ scorer.right }} as r on r.right_record = questions.right_record
),
{{ scored("both_sides", scorer) }},
worths as (
    select
        left_record, right_record,
        round(stake + (sum(stake) over alike - stake) / 2 / power(row_number() over in_turn, 2), 6) as worth
    from scored
    window
        alike as (partition by {% for i in range(scorer.comparisons | length) %}level{{ i }}{{ ", " if not loop.last }}{% endfor %}),
        in_turn as (alike order by stake desc, weight desc, left_record, right_record)
)
{%- endmacro %}
