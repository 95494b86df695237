-- One row for each pair that may be shown: the candidates, and the pairs that a lower threshold would link.
with pairs as (
    select left_id, right_id, weight, probability from candidates
    union all
    select left_id, right_id, weight, probability from links anti join candidates using (left_id, right_id)
    {% if sweep %}
    union all
    select left_id, right_id, weight, probability from {{ sweep }} anti join candidates using (left_id, right_id)
    where not linked
    {% endif %}
)
select
    left_record, right_record, cast(left_id as varchar) as left_id, cast(right_id as varchar) as right_id,
    pairs.weight, coalesce(pairs.probability, 0) as probability,
    links.left_id is not null as linked, coalesce(links.pass = 0, false) as fixed
from pairs join {{ data.left_ids }} using (left_id) join {{ data.right_ids }} using (right_id) left join links using (left_id, right_id)
