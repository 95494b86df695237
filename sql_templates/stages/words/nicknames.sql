-- One row for each name and nickname, either way round, with a space between them.
with listed as (select unnest(string_split({{ pairs | literal }}, ',')) as names)
select names from listed
union
select concat(split_part(names, ' ', 2), ' ', split_part(names, ' ', 1)) from listed
