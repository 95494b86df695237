-- One row for each left value and each right one that is worth comparing with it.
-- A left value takes its keys, the rarest first, until it has met enough right values. It keeps those that share most.
with taken as materialized (
    select code, term, weight, sum(weight) over (partition by code) as taken_weight
    from (
        select code, term, weight, may_meet, sum(right_holders) over (
            partition by code order by right_holders, term rows between unbounded preceding and current row
        ) as would_meet
        from {{ keys }} cross join {{ allowance }} where is_left and right_holders <= may_meet
    ) as in_order
    where would_meet <= may_meet
),
meetings as materialized (
    select taken.code as left_code, keys.code as right_code, sum(taken.weight) as shared, max(taken_weight) as taken_weight
    from taken join {{ keys }} as keys on keys.term = taken.term and keys.is_right
    group by taken.code, keys.code
),
promising as (
    select meetings.*
    from meetings join (
        select left_code as code, max(shared) as most from meetings where left_code <> right_code group by left_code
    ) as bests on code = left_code
    where left_code <> right_code and {{ limits.under_best }} * shared >= most
)
select left_code, right_code
from (
    select promising.*, row_number() over (
        partition by left_code order by cast(shared as double) * shared / word_norm desc, right_code
    ) as place
    from promising join {{ norms }} as norms on norms.code = right_code
) as ranked
cross join {{ allowance }}
where place <= may_keep or 2 * shared >= taken_weight
