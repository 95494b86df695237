-- One row for each record that is a plain copy of `most` earlier ones, or more.
select right_record as record from {{ copies }} group by right_record having count(*) >= {{ most }}
