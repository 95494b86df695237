-- One row for each record that either of two tables of an update gives. In a column that the later lacks, a record keeps
-- what it had.
{% set id = id | name %}
with old as materialized (
    select * from {{ earlier }}
    union all by name
    select * from left_rows where {{ id }} in (select {{ id }} from {{ later }} except select {{ id }} from {{ earlier }})
)
select * from {{ earlier }} anti join {{ later }} using ({{ id }})
union all by name
select new.linkdb_row{% for column in columns %}, {{ "old" if column in absent else "new" }}.{{ column | name }}{% endfor +%}
from {{ later }} as new left join old on old.{{ id }} = new.{{ id }}
