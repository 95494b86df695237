-- One row for each candidate pair, keeping the messages and probabilities of the edges before, if there were any.
select
    levelled.left_record, levelled.right_record, pattern, weight,
    {{ "coalesce(nu, 1)" if resumed else "cast(1 as double)" }} as nu,
    {{ "coalesce(probability, 0)" if resumed else "0" }} as probability, 0 as unsettled
from levelled
{% if resumed %}
left join (select left_record, right_record, nu, probability from edges) as earlier
    on earlier.left_record = levelled.left_record and earlier.right_record = levelled.right_record
{% endif %}
