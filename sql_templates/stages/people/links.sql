-- One row for each pair of records of two linked people.
select left_record, right_record, weight, probability, pass, rank from {{ candidates }} where linked
