-- One row for each record that is in no cluster with another, and why.
{% from "stages/resolve/_ids.sql" import by_id %}
with both_ways as (
    select left_record as record, weight, probability, pass from {{ candidates }}
    union all
    select right_record, weight, probability, pass from {{ candidates }}
)
select
    left_id,
    case
        when count(weight) = 0 then 'no candidate'
        when max(probability) > {{ LIKELY }} then 'loosely tied'
        when bool_or(weight / {{ BIT }} < {{ floor | literal }} and pass = 1) then 'housemate'
        else 'too weak'
    end as reason,
    count(weight) as candidates, max(weight) / {{ BIT }} as best_weight, round(max(probability), 6) as best_probability
from (select min(record) as record from {{ members }} group by cluster having count(*) = 1) as alone
join {{ data.left_ids }} on left_record = alone.record
left join both_ways on both_ways.record = alone.record
group by left_id
order by {{ by_id("left_id") }}
