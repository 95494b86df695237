-- One row: the links, the false links expected among them, and the matches expected among the other candidates.
select
    count(links.left_record) as links,
    coalesce(sum(1 - links.probability), 0) as expected_false,
    coalesce(sum(case when links.left_record is null then c.probability end), 0) as expected_missed
from {{ candidates }} as c
left join {{ links }} as links on links.left_record = c.left_record and links.right_record = c.right_record
