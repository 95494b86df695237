-- One row for each block that holds a right record, numbered from 0.
{% set columns = "r" ~ range(keys) | join(", r") %}
select {{ columns }}, row_number() over (order by {{ columns }}) - 1 as block
from (select distinct {{ columns }} from {{ rules.right }} where r{{ range(keys) | join(" is not null and r") }} is not null) as keys
