-- One row: the records, the links, and the errors that are expected among the pairs that were scored.
select (select count(*) from {{ inputs.left }}) as left_records, (select count(*) from {{ inputs.right }}) as right_records, *
from (
{% include "stages/assess/expected_errors.sql" %}

) as errors
