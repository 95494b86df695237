-- One row: how many of a side's records equal an earlier one on every compared field.
{% set columns = side[0] ~ range(data.fields | length) | join(", " ~ side[0]) %}
select coalesce(sum(n - 1), 0) from (select count(*) as n from {{ data.records(side) }} group by {{ columns }}) as alike
