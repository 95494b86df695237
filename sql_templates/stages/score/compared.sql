-- One row for each of the given pairs, with each field's codes, level and weight, and their sum.
{% from "stages/score/_weights.sql" import scored %}
with both_sides as (
    select l.*, r.*
    from {{ pairs }} as p
    join {{ scorer.left }} as l on l.left_record = p.left_record
    join {{ scorer.right }} as r on r.right_record = p.right_record
),
{{ scored("both_sides", scorer) }}
select * from scored
