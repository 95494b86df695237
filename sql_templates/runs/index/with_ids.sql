-- One row for each record of a side, with its id and all that its weights read.
select * from {{ ids }} join {{ records }} using ({{ side }}_record)
