-- At most one row: an id of the reference that several tables have.
select min(text) from {{ matched }} group by position having count(*) > 1 order by position limit 1
