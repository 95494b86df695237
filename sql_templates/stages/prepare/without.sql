{# A value without the words of its parts. #}
{% from "stages/prepare/_words.sql" import words, without %}
{{ without(words(whole), parts) }}
