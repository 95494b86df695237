-- One row for each candidate pair, with its probability after propagation.
{% from "stages/score/_propagation.sql" import propagated %}
with edges as (
    select
        p.left_record, p.right_record, p.weight, p.weight / {{ BIT }} + {{ prior | literal }} as log_odds,
        {{ "coalesce(contested.nu, 1)" if contested else "cast(1 as double)" }} as nu
    from {{ pairs }} as p
    {% if contested %}
    left join {{ contested }} as contested on contested.left_record = p.left_record and contested.right_record = p.right_record
    {% endif %}
),
{{ propagated("edges", exclusive=false) }}
select
    left_record, right_record, weight,
    {% if contested %}
    -- Until the messages settle, a right record can be promised more than once.
    probability / greatest(sum(probability) over (partition by right_record), 1) as probability
    {% else %}
    probability
    {% endif %}
from propagated
