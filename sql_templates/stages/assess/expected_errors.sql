-- One row: the links, the false links expected among them, and the matches expected among the other candidates.
select
    count(decided.left_record) as links,
    coalesce(sum(1 - decided.probability), 0) as expected_false,
    coalesce(sum(case when decided.left_record is null then c.probability end), 0) as expected_missed
from considered as c
left join decided on decided.left_record = c.left_record and decided.right_record = c.right_record
