-- One row for each record and each other cluster that it may belong with: its best probability there, and their sum.
-- At first each record is a cluster. Probabilities are whole multiples of 1 / `scale`, so that no sum depends on its order.
-- `non_match` is 1 where a reviewer decided on one, and `lookalike` where a pair is plainly two people of one household.
with pairs as (
    select
        left_place, right_place, cast(round(probability * {{ scale | literal }}) as bigint) as scaled, weight,
        cast(pass = 0 and probability = 0 as integer) as non_match,
        cast(weight < {{ floor }} and pass > 0 as integer) as lookalike
    from {{ candidates }} as p
    join {{ data.left_records }} as l on l.left_record = p.left_record
    join {{ data.right_records }} as r on r.right_record = p.right_record
    where probability > {{ least | literal }} or pass = 0 or weight < {{ floor }}
)
select
    left_place as record, left_place as own, right_place as other, scaled as best, scaled as total, weight, non_match, lookalike
from pairs
union all
select right_place, right_place, left_place, scaled, scaled, weight, non_match, lookalike from pairs
