-- One row for each doubtful pair of a run of `dedupe`. Its `doubt` is the chance that the run has it wrong.
-- Between two clusters only the best pair is asked about, as one answer settles them. Within a cluster, a pair is not
-- asked about if a third record has stronger pairs with both. Only each record's nearest few are tried as the third.
{% from "runs/explanation/_members.sql" import members %}
with labelled as {{ members(several) }},
pairs as (
    select
        left_id, right_id, weight, probability, linked, coalesce(pass = 0, false) as fixed,
        least(l.cluster, r.cluster) as first_cluster, greatest(l.cluster, r.cluster) as second_cluster,
        row_number() over (order by pass = 0 desc, probability desc, weight desc, left_id, right_id) as place
    from candidates join labelled as l on l.id = left_id join labelled as r on r.id = right_id
),
within as (
    select left_id as own, right_id as other, place from pairs where linked
    union all
    select right_id, left_id, place from pairs where linked
),
nearest as (
    select * from within qualify row_number() over (partition by own order by place) <= {{ nearest | literal }}
),
bridged as (
    select pair.place
    from within as pair
    join nearest on nearest.own = pair.own and nearest.place < pair.place
    join within as onward on onward.own = nearest.other and onward.other = pair.other and onward.place < pair.place
),
informative as (
    select *, round(case when linked then 1 - probability else probability end, 6) as doubt
    from pairs anti join bridged using (place)
    qualify linked or place = min(place) over (partition by first_cluster, second_cluster)
)
select
    left_record, right_record, cast(left_id as varchar) as left_id, cast(right_id as varchar) as right_id,
    weight, probability, linked, fixed, doubt
from informative join {{ data.left_ids }} using (left_id) join {{ data.right_ids }} using (right_id)
{% if between %}
where not fixed and weight between {{ between[0] | literal }} and {{ between[1] | literal }}
{% else %}
where not fixed and doubt >= {{ least_doubt | literal }}
{% endif %}
