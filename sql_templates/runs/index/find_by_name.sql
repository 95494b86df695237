-- One row for each person whom these values may describe.
select * from linkdb_find([{% for field in fields %}cast({{ field }} as varchar), {% endfor %}])
