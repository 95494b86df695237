-- One row: under the corrected weights, the false links expected, and what the other candidates gain in probability.
select
    coalesce(sum(1 - after.probability) filter (linked), 0) as expected_false,
    coalesce(sum(after.probability - before.probability) filter (not linked), 0) as gained
from {{ run_pairs }} as before join {{ scored }} as after using (left_record, right_record)
