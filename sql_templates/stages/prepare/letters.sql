-- One row for each character of a field's values that is not ASCII.
select distinct letter from (select unnest(regexp_extract_all(text, '[^ -~]', 0)) as letter from {{ texts }}) as letters
