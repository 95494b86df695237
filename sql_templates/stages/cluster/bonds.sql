-- One row for each record and each other cluster that it may belong with: its best probability there and their sum, in
-- millionths. At first each record is a cluster. `parted` is 1 where a reviewer decided on a non-match.
-- `lookalike` is 1 where a pair of them is plainly two people of one household.
with edges as (
    select
        left_place, right_place, cast(round(probability * 1e6) as bigint) as millionths, weight,
        cast(pass = 0 and probability = 0 as integer) as parted,
        cast(weight < {{ floor }} and pass > 0 as integer) as lookalike
    from {{ candidates }} as p
    join {{ data.left_records }} as l on l.left_record = p.left_record
    join {{ data.right_records }} as r on r.right_record = p.right_record
    where probability > {{ least | literal }} or pass = 0 or weight < {{ floor }}
)
select left_place as record, left_place as own, right_place as other, millionths as best, millionths as total, weight, parted, lookalike from edges
union all
select right_place, right_place, left_place, millionths, millionths, weight, parted, lookalike from edges
