-- One row for each chosen record, in their order, with the start of each of these columns as text.
select {% for column in columns %}coalesce(left(cast({{ column | name }} as varchar), {{ longest }}), '') as cell{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor +%}
from {{ rows }} where linkdb_row in (select record from {{ chosen }})
order by linkdb_row
