-- One row for each row of the reference, with its two ids as text.
{% from "evaluate/bias/_columns.sql" import text %}
select linkdb_row as position, {{ text({"name": left}) }} as left_text, {{ text({"name": right}) }} as right_text,
    cast({{ left | name }} as varchar) as left_exact, cast({{ right | name }} as varchar) as right_exact
from {{ rows }} as source
