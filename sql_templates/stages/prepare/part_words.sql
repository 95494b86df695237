{# A value's words, or null if it has none. #}
{% from "stages/prepare/_words.sql" import words %}
nullif({{ words(part) }}, '  ')
