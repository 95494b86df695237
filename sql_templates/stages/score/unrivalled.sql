-- One row for each candidate pair, with its probability where a record may have any number of partners.
with edges as (
    select left_record, right_record, weight, weight / {{ BIT }} + {{ prior | literal }} as log_odds from {{ pairs }}
)
select left_record, right_record, weight, 1 / (1 + power(2, least(-log_odds, {{ MOST_BITS }}))) as probability from edges
