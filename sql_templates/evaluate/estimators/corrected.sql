-- One row for each pair that the model judged, less log2 of how much commoner non-matches are at its weight than modelled.
select
    left_record, right_record,
    weight - [{{ shifts | map("int") | join(", ") }}][
        1 + least(greatest(weight - {{ floor | literal }}, 0) // {{ BIT }}, {{ shifts | length - 1 }})
    ] as weight
from {{ run_pairs }}
where not fixed
