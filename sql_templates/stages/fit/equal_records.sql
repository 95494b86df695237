-- One row: the records that equal an earlier one on these fields, and the pairs that are equal on them.
{% from "stages/score/_columns.sql" import codes %}
select coalesce(sum(n - 1), 0) as copies, coalesce(sum(cast(n as double) * (n - 1) / 2), 0) as pairs
from (
    select count(*) as n from {{ records }}
    where true{% for i in present %} and {{ side[0] }}{{ i }} is not null{% endfor +%}
    group by {{ codes(side, fields) }}
) as groups
