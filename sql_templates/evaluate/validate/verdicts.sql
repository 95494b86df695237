-- One row: how many different things a column of the reference says.
select count(distinct coalesce(cast({{ column | name }} as varchar), '')) from {{ rows }}
