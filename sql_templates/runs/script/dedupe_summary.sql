-- One row: the records, the clusters, the pairs within them, and the errors that are expected among those scored.
select
    (select count(*) from {{ members }}) as records, clusters, pairs_within as links, false_within as expected_false,
    true_between as expected_missed
from (
{% include "stages/cluster/expected_errors.sql" %}

) as errors
