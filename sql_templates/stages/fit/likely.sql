-- One row for each likely pair of a few of the sampled left records, with its probability.
select left_record, right_record, mass from {{ probable }} where left_record in (select left_record from {{ few }})
