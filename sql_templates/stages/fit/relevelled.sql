-- One row for each candidate pair, under new levels.
{% from "stages/score/_weights.sql" import levels_and_gaps %}
with compared as (
{% include "stages/score/compared.sql" %}

)
select left_record, right_record, weight{{ levels_and_gaps(scorer, gaps) }} from compared
