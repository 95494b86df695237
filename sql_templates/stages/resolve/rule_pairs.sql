-- One row: the pairs that a rule's join would make.
{% from "stages/resolve/_rules.sql" import free, agree %}
{% set rule = rules.ranked[rank - 1] %}
with {{ free(rules, settled, exclusive) }}
select coalesce(sum(cast(lefts.n as double) * rights.n), 0)
from (select l{{ rule.keys | join(", l") }}, count(*) as n from l group by l{{ rule.keys | join(", l") }}) as lefts
join (select r{{ rule.keys | join(", r") }}, count(*) as n from r group by r{{ rule.keys | join(", r") }}) as rights
    on {{ agree(rule) }}
