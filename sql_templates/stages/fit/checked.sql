-- One row for each witness, as the model weighs it, with each field's level and how rare its strong values are.
-- Values are not counted in a field whose u is fixed.
{% set pairs = "(select distinct left_record, right_record from %s)" % witnesses %}
with compared as (
{% include "stages/score/compared.sql" %}

)
select left_record, weight, lookalike, level{{ range(scorer.comparisons | length) | join(", level") }}
    {% for i in strong %}
    , {{ scorer.comparisons[i].cases[0].terms[0].column or 0 }} as agree_bits{{ i }}
    {% endfor %}
from compared
