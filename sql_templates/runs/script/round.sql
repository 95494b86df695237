-- One row for each pair that is linked or still free, after a round. It wins if it ranks first for its records.
{% from "stages/resolve/_greedy.sql" import is_first, taken %}
select left_record, right_record, position, {{ is_first(records) }} as wins
{% if first %}
from ranked
{% else %}
from (select *, {{ taken(records) }} as taken from rounds) as last_round where wins or taken = 0
{% endif %}
