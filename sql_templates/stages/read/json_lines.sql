-- One row for each line of a JSON Lines file. Every value is text, so no type is guessed.
select * from read_json(
    {{ path | literal }},
    columns = { {% for key in keys %}{{ key | literal }}: 'varchar'{{ ", " if not loop.last }}{% endfor %} },
    format = 'newline_delimited', records = true, auto_detect = false, hive_partitioning = false
)
