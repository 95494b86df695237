-- One row for each distinct cell, as text that all tables spell alike. It is empty if the cell is missing.
{% from "stages/prepare/_readings.sql" import folded, compact, is_marker %}
select cell, case when {{ is_marker("normal") }} then '' else normal end as text
from (select cell, {{ compact("folded") }} as normal from (select cell, {{ folded("written") }} as folded from {{ cells }}))
