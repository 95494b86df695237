-- One row for each cell, in order, with its text and any word that stands between a day and a year.
{% from "stages/prepare/_dates.sql" import named_month %}
select text, regexp_extract(text, '{{ named_month }}', 2) as month_name from {{ texts }} order by cell
