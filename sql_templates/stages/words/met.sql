-- One row for each left value and each right one that is worth comparing with it.
-- A left value takes its keys, the rarest first, until it has met enough right values. It keeps those that share most.
with allowance as (
    select least(greatest({{ limits.meetings }} // greatest(left_values, right_values, 1), {{ limits.least_met }}), {{ limits.most_met }}) as may_meet
    from (
        select count(case when left_n > 0 then 1 end) as left_values, count(case when right_n > 0 then 1 end) as right_values
        from {{ holders }}
    ) as sizes
),
taken as materialized (
    select code, term, weight, sum(weight) over (partition by code) as taken_weight
    from (
        select code, term, weight, may_meet, sum(right_holders) over (
            partition by code order by right_holders, term rows between unbounded preceding and current row
        ) as would_meet
        from {{ keys }} cross join allowance where is_left and right_holders <= may_meet
    ) as in_order
    where would_meet <= may_meet
),
meetings as (
    select taken.code as left_code, keys.code as right_code, sum(taken.weight) as shared, max(taken_weight) as taken_weight
    from taken join {{ keys }} as keys on keys.term = taken.term and keys.is_right
    group by taken.code, keys.code
)
select left_code, right_code
from (
    select meetings.*, row_number() over (
        partition by left_code order by cast(shared as double) * shared / word_norm desc, right_code
    ) as place
    from meetings join {{ norms }} as norms on norms.code = right_code
) as ranked
where left_code <> right_code and (place <= {{ limits.kept }} or 2 * shared >= taken_weight)
