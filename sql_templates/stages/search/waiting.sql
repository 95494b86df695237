-- One row for each eligible left record that the last plan left out.
select * from {{ eligible }} where left_record in (select left_record from {{ reach }} where waits)
