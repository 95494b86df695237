{# A value without the words of its parts. #}
{% from "stages/prepare/_words.sql" import words, without %}
{% set spaced = [] %}
{% for part in parts %}{% set _ = spaced.append("nullif(" ~ words(part) ~ ", '  ')") %}{% endfor %}
{{ without(words(whole), spaced) }}
