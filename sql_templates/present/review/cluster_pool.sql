-- One row for each doubtful pair of a run of `dedupe`, with the expected errors, as pairs, that are at `stake` in it.
-- Between two clusters one answer settles them, if it is about their most typical records. Within a cluster, a pair is
-- not asked about if a third record has stronger pairs with both. Only each record's nearest few are tried as the third.
-- But such records can also bridge two people, so each cluster's most doubtful pair is asked about too.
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
sizes as (select cluster, count(*) as size from labelled group by cluster),
-- Each record's expected false pairs.
strays as (
    select own, any_value(size) - 1 - sum(probability) as stray, round(stray / (any_value(size) - 1), 2) as stray_share
    from within join pairs using (place) join sizes on cluster = first_cluster group by own
),
staked as (
    select
        pairs.*,
        round(case when linked then 1 - probability else probability end, 6) as doubt,
        place in (select place from bridged) as is_bridged,
        row_number() over (
            clusters order by fixed desc, doubt < {{ least_doubt | literal }}, coalesce(l.stray_share, 0) + coalesce(r.stray_share, 0), place
        ) = 1 as is_typical,
        row_number() over (clusters order by round((1 - probability) * l.stray * r.stray, 6) desc, place) = 1 as is_worst,
        case
            when not linked then sum(probability) over clusters
            when is_worst then sum(1 - probability) over clusters
            else doubt * greatest(l.stray, r.stray, 1)
        end as stake
    from pairs left join strays as l on l.own = left_id left join strays as r on r.own = right_id
    window clusters as (partition by first_cluster, second_cluster)
),
informative as (select * from staked where case when linked then is_worst or not is_bridged else is_typical end)
select
    left_record, right_record, cast(left_id as varchar) as left_id, cast(right_id as varchar) as right_id,
    weight, probability, linked, fixed, doubt, round(stake, 6) as stake
from informative join {{ data.left_ids }} using (left_id) join {{ data.right_ids }} using (right_id)
{% if between %}
where not fixed and weight between {{ between[0] | literal }} and {{ between[1] | literal }}
{% else %}
where not fixed and doubt >= {{ least_doubt | literal }}
{% endif %}
