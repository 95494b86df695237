-- One row: a left record compared with one right record, or else with the one whose fields weigh most.
-- Among duplicates, the record that has the earlier place is the left one, as it is in the run.
{% from "stages/score/_weights.sql" import scored %}
with both_sides as (
    select l.*, r.* from {{ scorer.left }} as l, {{ scorer.right }} as r
    where left_record = {{ left }}{{ " and right_record = " ~ right if right }}
    {% if duplicates %}
        and left_place < right_place
    union all
    select l.*, r.* from {{ scorer.left }} as l, {{ scorer.right }} as r
    where right_record = {{ left }}{{ " and left_record = " ~ right if right }} and left_place < right_place
    {% endif %}
),
{{ scored("both_sides", scorer) }}
select
    case when left_record = {{ left }} then right_record else left_record end as other,
    weight, lookalike{% for i in range(scorer.comparisons | length) %}, level{{ i }}, weight{{ i }}{% endfor %}

from scored order by fields_weight desc, other limit 1
