-- One row for each key of a JSON Lines file, in the order that they first come.
with lines as (
    select row_number() over () as line, json_keys(json) as keys
    from read_ndjson_objects({{ path | literal }}, hive_partitioning = false)
)
select key
from (select line, unnest(keys) as key, generate_subscripts(keys, 1) as place from lines)
group by key
order by min((line, place))
