-- One row for each table, year, and set of orders in which a value is a date: its records, and one such value.
{# Words and zeros, such as "unknown" and 0000-00-00, say nothing on whether a column holds dates. #}
{% from "stages/prepare/_dates.sql" import dated %}
{% from "stages/prepare/_readings.sql" import as_number %}
with {{ dated(texts, last_year, months) }}
select
    side, year(coalesce(plain, dmy, mdy)) as year, year(ymd) as first_year, length(a) <> 4 and length(c) = 2 as has_short_year,
    plain is not null as plain, dmy is not null as dmy, mdy is not null as mdy, ymd is not null as ymd,
    coalesce(dmy <> mdy, false) as order_matters, coalesce(day(coalesce(plain, dmy, mdy)) <= 12, false) as day_could_be_month,
    cast(floor(greatest(least({{ as_number("text", ".") }}, 1e5), -1e5) / {{ YEAR }}) as integer) as serial_years,
    sum(n) as records, min(written) as example
from dated where regexp_matches(text, '[1-9]')
group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
order by side, example
