-- One row for each function whose result follows from its arguments, and for each macro, with its definitions.
select lower(function_name), list(macro_definition)
from duckdb_functions()
where function_type = 'macro' or (function_type = 'scalar' and stability = 'CONSISTENT')
group by 1
