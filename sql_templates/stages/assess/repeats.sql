-- One row: how many of a side's records equal an earlier one on every compared field.
{% set columns = side[0] ~ range(fields) | join(", " ~ side[0]) %}
select coalesce(sum(n - 1), 0) from (select count(*) as n from {{ side }}_records group by {{ columns }}) as alike
