-- One row for each person whom these values may describe. The call is made from text, with the values as literals, since
-- a parameter could otherwise be taken for a column of the same name.
select * from query('from linkdb_find(cast(['
    {% for field in fields %}
    || coalesce('''' || replace(cast({{ field }} as varchar), '''', '''''') || '''', 'null') || ', '
    {% endfor %}
    || '] as varchar[]))')
