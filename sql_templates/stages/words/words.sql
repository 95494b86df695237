-- One row for each word of each value. Two or three that some value writes as one, as in MX-350 and MX350, are one.
{% from "stages/words/_plain.sql" import positions %}
{% macro word(offset) %}list_extract(words, position + {{ offset }}){% endmacro %}
with runs as materialized (
    select
        code, position, {{ word(0) }} as word,
        {{ word(0) }} || {{ word(1) }} as run2, {{ word(0) }} || {{ word(1) }} || {{ word(2) }} as run3
    from {{ positions(texts) }}
),
joined as materialized (
    {% for length in (2, 3) %}
    select code, position, run{{ length }} as word, {{ length }} as parts
    from runs semi join (select word as known from runs where length(word) >= {{ shortest_run }}) as known on known = run{{ length }}
    {{ "union all" if not loop.last }}
    {% endfor %}
)
select code, position, word from joined
union all
select code, position, word
from runs anti join (
    select code as whole, unnest(generate_series(position, position + parts - 1)) as part from joined
) as parts on whole = code and part = position
