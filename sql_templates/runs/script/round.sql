-- One row for each pair that is linked or still free, after a round. It wins if it ranks first for its records.
{% from "stages/resolve/_greedy.sql" import is_first as ranks_first, taken %}
select left_record, right_record, position, {{ ranks_first(records) }} as wins
{% if is_first %}
from {{ pairs }}
{% else %}
from (select *, {{ taken(records) }} as taken from {{ pairs }}) as last_round where wins or taken = 0
{% endif %}
