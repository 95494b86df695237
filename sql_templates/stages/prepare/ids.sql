-- One row for each record of a side, with its id as it was given.
select linkdb_row as {{ side }}_record, {{ column | name }} as {{ side }}_id from {{ rows }}
