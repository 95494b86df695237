{# Whether one table has only numbers in a field, and the other nearly so. It reads `meanings`, in `stages/prepare/values`. #}
{% from "stages/prepare/_readings.sql" import is_word_marker %}
(
    select coalesce(max(share) = 1 and min(share) >= {{ most | literal }}, true) from (
        select sum(case when value is not null then n else 0 end) / sum(n) as share
        from meanings where not {{ is_word_marker("text") }} group by side
    ) as sides
)
