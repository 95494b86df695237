-- At most `size` sampled records, in an order that only their values decide.
select {{ columns | join(", ") }}
from (
{% include "stages/score/sample.sql" %}

) as drawn
order by {{ (first + columns) | unique | join(", ") }} limit {{ size }}
