-- One row for each bit from the floor: the pairs there, less the share of each that the run takes for a match.
-- `unrepeated` counts once the right records that are equal on every field.
{# Probabilities are summed as whole numbers, so that no sum depends on its order. #}
{% set certain = 10 ** 6 %}
with equals as (
    select max(pairs.weight) as weight, count(*) as pairs, sum(cast(round({{ certain }} * coalesce(probability, 0)) as bigint)) as matches
    from {{ pairs }} as pairs
    left join {{ run_pairs }} using (left_record, right_record)
    join {{ data.right_records }} as right_records on right_records.right_record = pairs.right_record
    group by pairs.left_record, r{{ range(fields) | join(", r") }}
)
select
    least((weight - {{ floor | literal }}) // {{ BIT }}, {{ bins - 1 }}) as bin,
    sum(greatest({{ certain }} * pairs - matches, 0)) / {{ certain }} as pairs,
    sum(greatest({{ certain }} - matches, 0)) / {{ certain }} as unrepeated
from equals
group by bin
