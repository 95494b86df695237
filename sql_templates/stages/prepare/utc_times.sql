-- One row for each of a table's commonest times in UTC. Those before 1901 or after 2099 are likely placeholders.
select cast(utc as varchar) from (
    select try_cast(substring(text, 1, 19) as timestamp) as utc, n, text
    from {{ texts }} where side = {{ side }} and text like '%:%+00'
) as times
where year(utc) between 1901 and 2099
order by n desc, substring(text, 9, 2), text limit {{ size }}
