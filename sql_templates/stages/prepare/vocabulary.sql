-- One row for each code of a field, with its text.
select distinct code, text from {{ codes }}
