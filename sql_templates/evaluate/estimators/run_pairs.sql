-- One row for each of the run's links and candidates. `fixed` links were made by a rule or a decision.
with pairs as (
    select left_id, right_id, weight, probability, true as linked, pass = 0 as fixed from links
    union all
    select left_id, right_id, weight, probability, false, false from candidates where not linked
)
select left_record, right_record, cast(round(weight * {{ BIT }}) as bigint) as weight, probability, linked, fixed
from pairs join {{ data.left_ids }} using (left_id) join {{ data.right_ids }} using (right_id)
