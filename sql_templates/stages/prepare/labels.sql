-- One row for each of a field's commonest codes, with a name for it that other tables' codes will share.
select code, min(text) as label from {{ codes }} group by code order by sum(n) desc, code limit 100
