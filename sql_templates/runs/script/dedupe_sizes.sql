-- One row: the log2 odds that a pair matches before it is compared, the weight under which its odds do not matter, that
-- which makes them even, and that which makes a pair a plain copy.
{% macro log_odds(matches) %}ln({{ matches }} / greatest(records * (records - 1) - {{ matches }}, 1)) / ln(2){% endmacro %}
with expected as (
    select records, greatest({{ model.match_rate | float | literal }} * records, {{ least | literal }}) as matches
    from (select cast(count(*) as double) as records from {{ rows }}) as counts
),
odds as (select {{ log_odds("matches") }} as prior, {{ log_odds("records") }} as rough_prior from expected)
select
    prior, cast(round(ln({{ negligible | literal }}) / ln(2) - prior) as bigint) * {{ BIT }} as floor,
    cast(round(-prior * {{ BIT }}) as bigint) as even_odds, cast(round(-rough_prior) as bigint) * {{ BIT }} as copy_floor
from odds
