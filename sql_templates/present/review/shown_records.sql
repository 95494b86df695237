-- One row: how many left records the page offers candidates for.
select count(distinct left_record) from {{ pairs }}
