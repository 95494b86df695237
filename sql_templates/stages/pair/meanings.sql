-- One row for each cell, in order: the number that it is under each decimal sign, and the day in each order of its parts.
{% from "stages/prepare/_readings.sql" import as_number %}
{% from "stages/prepare/_dates.sql" import dated %}
with like_dates as (select * from {{ texts }} where length(text) >= 6 and regexp_matches(text, '[0-9].+[0-9]{2}')),
{{ dated("like_dates", last_year, months) }}
select
    {{ as_number("t.text", ".") }} as point, {{ as_number("t.text", ",") }} as comma
    {% for order in ("dmy", "mdy", "ymd") %}
    , coalesce(plain, {{ order }}) - date '1970-01-01' as {{ order }}
    {% endfor %}
from {{ texts }} as t left join dated using (cell)
order by cell
