-- No rows, with the columns of the candidates that are clustered.
select 0 as left_record, 0 as right_record, cast(0 as bigint) as weight, 0e0 as probability, 0 as pass where false
