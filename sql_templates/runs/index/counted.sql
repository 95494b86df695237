-- One row for each record that values are counted on.
select * from {{ records }} where right_counted
