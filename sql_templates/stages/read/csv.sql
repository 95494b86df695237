-- One row for each line of a CSV file. Nothing is sniffed: DuckDB's guesses misread in silence.
select * from read_csv(
    {{ path | literal }},
    columns = { {% for i in range(width) %}'c{{ i }}': 'varchar'{{ ", " if not loop.last }}{% endfor %} },
    delim = {{ separator | literal }}, header = true, auto_detect = false, quote = '"', escape = '"', comment = '',
    strict_mode = true, null_padding = false, hive_partitioning = false, buffer_size = 4194304,
    compression = {{ compression | literal }}
)
