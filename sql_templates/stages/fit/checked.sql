-- One row for each witness, as the model weighs it, with each field's level and how rare its strong values are.
with distinct_pairs as (
    select distinct left_record, right_record from {{ witnesses }}
),
compared as (
{% with pairs = "distinct_pairs" %}{% include "stages/score/compared.sql" %}{% endwith +%}
)
select left_record, weight, lookalike
    {% for i in range(scorer.comparisons | length) %}, level{{ i }}{% endfor +%}
    {% for i in counted %}, agree_bits{{ i }}{% endfor +%}
from compared
