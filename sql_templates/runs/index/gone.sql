-- One row for each record that is replaced or removed.
select linkdb_row as left_record, {{ id | name }} as left_id, false as is_removed
from left_rows where {{ id | name }} in (select {{ id | name }} from {{ rows }})
union all
select linkdb_row, {{ id | name }}, true from left_rows where cast({{ id | name }} as varchar) in (select id from {{ unwanted }})
