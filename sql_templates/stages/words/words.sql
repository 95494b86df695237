-- One row for each distinct word of each value. Two or three that some value writes as one, as in MX-350 and MX350, are
-- one. A number that comes again is another word, so that 1 1 is not taken for 1.
{% from "stages/words/_plain.sql" import positions %}
{% macro word(offset) %}list_extract(words, position + {{ offset }}){% endmacro %}
with runs as materialized (
    select
        code, position, {{ word(0) }} as word,
        {{ word(0) }} || {{ word(1) }} as run2, {{ word(0) }} || {{ word(1) }} || {{ word(2) }} as run3
    from {{ positions(texts) }}
),
known as materialized (
    select distinct word as run from runs
    where length(word) >= {{ shortest_run }} or regexp_matches(word, '^([0-9]+[a-z]+|[a-z]{2,}[0-9]+)$')
),
joined as materialized (
    select code, position, run2 as word, 2 as parts from runs semi join known on run = run2
    union all
    select code, position, run3, 3 from runs semi join known on run = run3
),
counted as (
    select code, word, count(*) as times
    from (
        select code, word from joined
        union all
        select code, word
        from runs anti join (
            select code as whole, unnest(generate_series(position, position + parts - 1)) as part from joined
        ) as parts on whole = code and part = position
    ) as words
    group by code, word
)
select code, word from counted
union all
select code, concat(word, '#') from counted where times > 1 and regexp_matches(word, '^[0-9]+$')
