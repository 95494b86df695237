-- One row for each of these candidates that is a link.
select left_id, right_id, weight, probability, pass from {{ candidates }} where linked
