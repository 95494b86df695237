-- One row for each candidate pair of the sample.
select * from {{ pairs }}
