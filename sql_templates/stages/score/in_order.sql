-- At most `size` sampled records, in an order that only their values decide.
select {{ columns | join(", ") }}
from (
{% include "stages/score/sample.sql" %}

) as drawn
order by {{ order | join(", ") }} limit {{ size }}
