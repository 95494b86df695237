-- One row for each record of an update that the run does not already hold as it is.
with old as materialized (select * from left_rows where {{ id | name }} in (select {{ id | name }} from {{ arrived }}))
select new.*
from {{ arrived }} as new left join old on old.{{ id | name }} = new.{{ id | name }}
where old.linkdb_row is null
    {% for column in columns %}
    or old.{{ column | name }} is distinct from new.{{ column | name }}
    {% endfor %}
