-- One row for each link, and for each pair that a lower threshold would link.
select left_id, right_id, weight, probability, true as linked from links
union all
select ranked.left_record, ranked.right_record, weight, probability, false
from {{ ranked }} as ranked join {{ chosen }} as chosen on chosen.left_record = ranked.left_record and chosen.right_record = ranked.right_record
