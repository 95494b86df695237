-- One row for each link that taking the candidates by weight would make, pass by pass, down to `bits`. The links of
-- decisions and rules stay.
{% from "stages/resolve/_ids.sql" import by_id %}
{% if summary.clusters is not none %}
select error('This run has clusters, which no threshold made. See the table candidates.') as left_id
{% elif summary.people %}
select error('This run links people, and not records one by one. Link again with --threshold.') as left_id
{% else %}
with ranked as (
    select
        left_id as left_record, right_id as right_record, weight, probability, pass,
        row_number() over (order by pass, weight desc, {{ by_id("left_id") }}, {{ by_id("right_id") }}) as position
    from {{ schema }}candidates
    where case when bits >= {{ summary.floor | literal }} then pass = 0 or (pass > 0 and weight >= bits)
        else error('The run did not search under {{ summary.floor }} bits. Link again with a lower threshold.') end
)
select left_record as left_id, right_record as right_id, weight, probability, pass
from ranked join (
{% with ranked = "ranked", records = model.relation.limited_records %}{% include "stages/resolve/greedy.sql" %}{% endwith %}

) as greedy using (left_record, right_record)
order by {{ by_id("left_record") }}
{% endif %}
