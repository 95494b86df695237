-- One row for each edge of a left record that has a rival for some right record. On all other edges nu stays 1.
with rivals as (
    select right_record from {{ pairs }} group by right_record having count(*) > 1
)
select left_record, right_record, weight / {{ BIT }} + {{ prior | literal }} as log_odds, cast(1 as double) as nu
from {{ pairs }}
where left_record in (select left_record from {{ pairs }} where right_record in (select right_record from rivals))
