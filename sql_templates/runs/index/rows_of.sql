-- One row for each of these records, as it was given.
select * from {{ rows }} where {{ id | name }} in (select left_id from {{ members }})
