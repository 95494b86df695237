-- One row: the pairs that a rule's join would make.
{% from "stages/resolve/_rules.sql" import free, agree, keys %}
with {{ free(rules, settled, exclusive) }},
left_counts as (select {{ keys(rule, "l") }}, count(*) as left_records from l group by {{ keys(rule, "l") }}),
right_counts as (select {{ keys(rule, "r") }}, count(*) as right_records from r group by {{ keys(rule, "r") }})
select coalesce(sum(cast(left_records as double) * right_records), 0) as pairs
from left_counts join right_counts on {{ agree(rule) }}
