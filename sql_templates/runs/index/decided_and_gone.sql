-- One row if a decision names a record that is replaced or removed.
select 1 from decisions join {{ gone }} as gone on gone.left_id in (decisions.left_id, decisions.right_id) limit 1
