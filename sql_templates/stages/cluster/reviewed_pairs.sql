-- One row for each pair that holds these records together or apart: the decisions, then the pairs within a cluster, the
-- strongest first. Only a non-match has the probability 0. A pair is `doubtful` if it is short of certain, and is little
-- stronger than a match between its cluster and another.
with pairs as (
    select l.place as left_place, r.place as right_place, l.cluster, r.cluster as other, weight, probability, pass
    from {{ candidates }} join {{ reviewed }} as l on l.record = left_record join {{ reviewed }} as r on r.record = right_record
    where pass = 0 or (l.cluster = r.cluster and probability > {{ least | literal }})
),
crossing as (select * from pairs where cluster <> other and probability = 1),
rivals as (
    select cluster, max(weight) as rival
    from (select cluster, weight from crossing union all select other, weight from crossing) as ends
    group by cluster
)
select
    left_place, right_place, pass = 0 as is_decided, probability,
    coalesce(probability < {{ safe_probability | literal }} and weight < rival + {{ margin | literal }}, false) as doubtful
from pairs left join rivals on rivals.cluster = pairs.cluster
order by pass, probability > 0, weight desc, left_place, right_place
