-- One row for each witness, as the model weighs it, with each field's level and how rare its strong values are.
{% set pairs = "(select distinct left_record, right_record from witnesses)" %}
with compared as (
{% include "score/compared.sql" %}

)
select left_record, weight, lookalike, level{{ range(comparisons | length) | join(", level") }}, same{{ strong | join(", same") }}
from compared
