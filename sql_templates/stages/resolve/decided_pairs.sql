-- One row for each pair that a reviewer decided.
{% from "stages/resolve/_decisions.sql" import named %}
with {{ named(file, data, dispute) }}
select distinct left_record, right_record, decision = 'match' as is_match
from named where decision in ('match', 'non-match')
