-- One row for each eligible left record, with its floor raised to `depth` under its best candidate so far.
with best as (
    select left_record, max(weight) as weight from {{ pairs }} group by left_record
)
select eligible.* exclude (floor), greatest(floor, best.weight - {{ depth }}) as floor
from {{ eligible }} as eligible left join best on best.left_record = eligible.left_record
