-- One row for each candidate pair that the run holds among these records.
select l.left_record, r.left_record as right_record, cast(round(weight * {{ BIT }}) as bigint) as weight, probability, pass
from candidates
join {{ touched }} as l on l.left_id = candidates.left_id
join {{ touched }} as r on r.left_id = candidates.right_id
