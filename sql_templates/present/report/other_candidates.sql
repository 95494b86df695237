-- One row for each candidate pair that has neither record among those left out.
select * from candidates
where left_id not in (select id from {{ left_out }}) and right_id not in (select id from {{ left_out }})
