-- One row for each record that is the left of a doubtful pair of a run of `dedupe`. It is `seen` if all its pairs were.
{% from "stages/resolve/_ids.sql" import by_id %}
{% from "present/review/_teaching.sql" import with_worth %}
with {{ with_worth(pool, scorer) }},
decided_pairs as (
    select left_record, right_record from {{ in_files }} union select right_record, left_record from {{ in_files }}
)
select
    left_record, cast(null as varchar) as reason,
    row_number() over (order by max(worth) desc, max(weight) desc, {{ by_id("left_id") }}) as place,
    count(decided_pairs.right_record) = count(*) as seen
from {{ pool }} join worths using (left_record, right_record) left join decided_pairs using (left_record, right_record)
group by left_record, left_id
