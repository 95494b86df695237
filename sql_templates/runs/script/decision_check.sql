-- Stops if a decision has no meaning, or contradicts another.
select case
    when exists (
{% include "stages/resolve/decision_faults.sql" %}

    ) then error('A decision names no record, or is neither match, non-match nor unsure.')
    when exists (select 1 from {{ decisions }} group by left_record, right_record having count(distinct is_match) > 1)
    {% for record in records %}
        or exists (select 1 from (select distinct * from {{ decisions }} where is_match) as matches group by {{ record }} having count(*) > 1)
    {% endfor %}
        then error('The decisions contradict each other. Settle them with linkdb review.')
    else 0
end as faults
