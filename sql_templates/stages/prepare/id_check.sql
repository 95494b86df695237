-- One row: how well a column tells the records apart and, if it is a guess, whether it looks like a label.
with ids as (
    select {{ column | name }} as id, count(*) as n from {{ rows }} group by {{ column | name }}
)
select
    min(case when n > 1 then cast(id as varchar) end) as repeated,
    -- Trimming is slow, and most ids do not start with a space.
    sum(case when cast(id as varchar) between '!' and '~' then 0 when id is null or trim(cast(id as varchar)) = '' then n else 0 end) as missing
    {% if guess %}
    , count(try_cast(id as bigint)) = count(*)
        and max(try_cast(id as double)) - min(try_cast(id as double)) + 1 = count(*) as counts_up
    {% if is_one_table %}
    , count(case when regexp_matches(cast(id as varchar), '^[A-Za-z]*[-_/]?[0-9]+$') then 1 end) = count(*) as is_serial
    {% else %}
    , false as is_serial
    {% endif %}
    {% endif %}
from ids
