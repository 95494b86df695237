-- One row for each record of an update that the run does not already hold as it is. In a column that the update lacks,
-- a record keeps what it had.
with old as materialized (select * from left_rows where {{ id | name }} in (select {{ id | name }} from {{ arrived }}))
select new.linkdb_row{% for column in columns %}, {{ "old" if column in absent else "new" }}.{{ column | name }}{% endfor +%}
from {{ arrived }} as new left join old on old.{{ id | name }} = new.{{ id | name }}
where old.linkdb_row is null
    {% for column in columns if column not in absent %}
    or old.{{ column | name }} is distinct from new.{{ column | name }}
    {% endfor %}
