-- One row for each candidate that the page offers, in its order, with each field's level and weight.
with compared as (
{% include "stages/score/compared.sql" %}

)
select
    left_id, reason, candidates, right_id, coalesce(p.weight, compared.weight / {{ BIT }}), probability, linked, fair, lookalike
    {% for i in range(scorer.comparisons | length) %}
    , level{{ i }}, weight{{ i }}
    {% endfor %}
from {{ pairs }} as p join compared using (left_record, right_record)
order by place, rank
