-- One row for each row of `batch`, with the user's expression on inputs of the types that they have in DuckDB.
select {{ expression }} as value
from (
    select true as present{% for type in types %}, input{{ loop.index0 }}::{{ type }} as linkdb_input{{ loop.index0 }}{% endfor %}

    from batch
) as inputs
