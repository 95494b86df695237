-- One row if two stray quotes have made one value of the rows between them: that value.
{# Put back in its place, most lines of such a value are as wide as the table. A short address may be so by chance. But
   the quotes of a ditto mark stand alone in their cells, and a program that leaves other quotes bare writes no true line break. #}
with with_breaks as (
{% for i in range(width) %}
    select rowid as row, c{{ i }} as cell, {{ i }} as place
    from {{ table }} where contains(c{{ i }}, chr(10)) or contains(c{{ i }}, chr(13))
    {{ "union all" if not loop.last }}
{% endfor %}
),
split as (
    select *, regexp_extract_all(
        repeat({{ separator | literal }}, place) || cell || repeat({{ separator | literal }}, {{ width - 1 }} - place), '[^\r\n]+'
    ) as lines
    from with_breaks
),
measured as (
    select
        row, cell, {{ "true" if width > 5 or separator == "\t" else "len(lines) > 2" }} and {{ width }} > 2 as spans_rows,
        len(list_filter(lines, lambda line: len(string_split(line, {{ separator | literal }})) = {{ width }})) / len(lines) as like_rows,
        list_has_all([{{ separator | literal }}, chr(10), chr(13)], [left(cell, 1), right(cell, 1)]) and length(cell) > 1 as is_ditto
    from split
)
select cell from measured
where like_rows > 0.5 and (is_ditto or spans_rows and (select min(like_rows) from measured) > 0.5)
order by row limit 1
