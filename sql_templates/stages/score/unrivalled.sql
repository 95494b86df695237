-- One row for each candidate pair, with its probability where a record may have any number of partners.
{% from "stages/score/_propagation.sql" import alone %}
select left_record, right_record, weight, {{ alone("weight / 1e6 + " ~ prior | literal) }} as probability from {{ pairs }}
