-- One row for each seeker that the last plan left out.
select * from seekers where left_record in (select left_record from reach where waits)
