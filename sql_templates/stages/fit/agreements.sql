-- One row for each key: of its witnesses, those that have each field, and those that agree on it.
select found_by{% for i in range(fields) %}, count(agrees{{ i }}), coalesce(sum(agrees{{ i }}), 0){% endfor %}

from {{ witnesses }} group by found_by
