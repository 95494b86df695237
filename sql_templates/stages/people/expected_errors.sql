-- One row: the false and missed links that the probabilities give, as pairs of records and as pairs of people.
select
    (select coalesce(sum(1 - probability), 0) from {{ links }}) as false_links,
    coalesce(sum(case when not linked then probability{% for side in people %} * {{ side }}_sizes.n{% endfor %} end), 0) as missed_links,
    coalesce(sum(case when linked then 1 - probability end), 0) as false_people,
    coalesce(sum(case when not linked then probability end), 0) as missed_people
from {{ pairs }}
{% for side, table in people.items() %}
join (select person, count(*) as n from {{ table }} group by person) as {{ side }}_sizes on {{ side }}_sizes.person = {{ side }}_record
{% endfor %}
