-- One row for each candidate that the page offers, first the link or, among duplicates, the pair with most at stake. A
-- record that an earlier review decided does not count towards the limit. A `fair` candidate is one that a reviewer
-- should see before giving up on the record.
with shown as (
    select * from {{ doubts }} qualify count(*) filter (not seen) over (order by place) <= {{ limit | literal }}
)
select
    place, reason, pool.*,
    row_number() over ranked as rank,
    count(*) over (partition by left_record) as candidates,
    linked or probability >= {{ least_doubt | literal }}
        or weight >= max(weight) over (partition by left_record) - {{ margin | literal }} as fair
from shown join {{ pool }} as pool using (left_record)
window ranked as (partition by left_record order by {{ "stake" if duplicates else "linked" }} desc, probability desc, weight desc, right_id)
qualify rank <= {{ most | literal }}
