-- One row for each candidate of a left record, the link first.
select * from {{ schema }}candidates
where cast(left_id as varchar) = cast(of_left as varchar)
order by linked desc, probability desc, weight desc, right_id
