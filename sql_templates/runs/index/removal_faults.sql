-- At most one row: why a record cannot be removed, and its id.
select 'no record has that id', id from {{ unwanted }} as unwanted
anti join (select cast({{ id | name }} as varchar) as id from left_rows) as held using (id)
union all
select 'the same update gives it', id from {{ unwanted }} where id in (select cast({{ id | name }} as varchar) from {{ arrived }})
order by all limit 1
