{# A flag's value, with a word in place of a blank, so that blanks agree. #}
{% from "stages/prepare/_readings.sql" import is_marker %}
case when {{ value }} is null or {{ is_marker("trim(cast(" ~ value ~ " as varchar))") }} then '(blank)' else cast({{ value }} as varchar) end
