-- One row for each decided pair, up to `most`, with its levels and weights, and any probability that the run gives it.
with compared as (
{% include "stages/score/compared.sql" %}

)
select
    cast(is_match as integer) as is_match, compared.weight, probability
    {% for i in range(scorer.comparisons | length) %}, level{{ i }}, weight{{ i }}{% endfor +%}
from {{ pairs }} join compared using (left_record, right_record) left join {{ believed }} using (left_record, right_record)
order by compared.weight % 1009, compared.weight, is_match limit {{ most }}
