-- One row: the matches expected among the judged pairs.
select coalesce(sum(probability), 0) from {{ judged }}
