-- One row for each bit from the floor: the pairs there, less the share of each that the run takes for a match.
-- `unrepeated` counts once the right records that are equal on every field.
with equals as (
    select max(pairs.weight) as weight, count(*) as pairs, sum(cast(round(1e6 * coalesce(probability, 0)) as bigint)) as matches
    from {{ pairs }} as pairs
    left join {{ run_pairs }} using (left_record, right_record)
    join {{ data.right_records }} as right_records on right_records.right_record = pairs.right_record
    group by pairs.left_record, r{{ range(fields) | join(", r") }}
)
select
    least((weight - {{ floor | literal }}) // 1000000, {{ bins - 1 }}) as bin,
    sum(greatest(1000000 * pairs - matches, 0)) / 1e6 as pairs,
    sum(greatest(1000000 - matches, 0)) / 1e6 as unrepeated
from equals
group by bin
