-- One row: the share of records in which field i has words besides those of its parts.
{% from "stages/prepare/_words.sql" import without %}
select avg(cast({{ without("w" ~ i, parts) }} is not null as integer)) from {{ words }}
