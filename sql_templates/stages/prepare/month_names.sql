-- One row for each word that stands between a day and a year in each table, with its records.
{% from "stages/prepare/_dates.sql" import named_month %}
select side, word, sum(n) as records
from (select side, n, regexp_extract(text, '{{ named_month }}', 2) as word from {{ texts }}) as words
where word <> '' group by side, word order by side, word
