-- One row for each of the left records with most claim to a right record that the page offers.
select *, count(*) over (partition by right_record) as claims, row_number() over ranked as rank
from {{ pool }} semi join {{ shown }} using (right_record)
window ranked as (partition by right_record order by linked desc, probability desc, weight desc, left_id)
qualify rank <= {{ most | literal }}
order by right_record, rank
