-- One row for each of several inputs, the longest name first.
select distinct linkdb_source from left_rows order by length(linkdb_source) desc, linkdb_source
