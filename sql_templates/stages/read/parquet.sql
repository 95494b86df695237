-- One row for each row of a Parquet file. DuckDB gives INT96 times no zone, so they get theirs here.
select *
{% if zoned %}
    replace ({% for column in zoned %}cast({{ column | name }} as timestamptz) as {{ column | name }}{{ ", " if not loop.last }}{% endfor %})
{% endif %}
from read_parquet({{ path | literal }}, hive_partitioning = false)
