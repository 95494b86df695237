-- One row for each set of exactly agreeing fields among the pairs that `made_by` made and the other did not.
{% set pairs = "disputed" %}
with disputed as (
    select left_record, {{ made_by }}_partner as right_record
    from {{ records }}
    where {{ made_by }}_partner is not null and run_partner is distinct from reference_partner
),
compared as (
{% include "stages/score/compared.sql" %}

)
select
    [{% for each in scorer.comparisons %}level{{ loop.index0 }} = 0{{ ", " if not loop.last }}{% endfor %}] as agrees,
    count(*) as pairs, sum(weight) / count(*) / {{ BIT }}, min(weight) / {{ BIT }}, max(weight) / {{ BIT }}
from compared
group by agrees
order by pairs desc, agrees desc
