-- One row for each record of a file, with these columns.
select linkdb_row{% for column, sql in columns.items() %}, {{ sql }} as {{ column | name }}{% endfor %} from {{ rows }}
