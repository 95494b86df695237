-- One row for each stored row, in order, with the values of its file's partition.
select *{% for place, value in values.items() %}, cast({{ (value or none) | literal }} as varchar) as c{{ place }}{% endfor %}

from {{ table }}
order by rowid
