-- One row for each contested edge, after one more round of belief propagation.
{% from "stages/score/_propagation.sql" import propagated %}
with {{ propagated(contested, exclusive=true) }}
select left_record, right_record, log_odds, next_nu as nu from propagated
