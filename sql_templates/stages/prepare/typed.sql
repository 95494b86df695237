-- One row for each value of a column that is not missing, with what it means.
select
    {{ side }}_raw as linkdb_raw,
    {% if encoding.kind not in ("number", "date") %}
    {{ "text" if encoding.source.codes else "trim(" ~ side ~ "_raw)" }}
    {% elif encoding.kind == "date" and reading.has_times %}
    cast(value as timestamp) + coalesce(try_cast(regexp_extract(text, '(?:[ t]|[0-9]{4}:)([0-9]{1,2}:[0-9]{2}(:[0-9.]+)?)', 1) as interval), interval 0 hour)
        + interval 12 hour * (cast(text like '%pm' as integer) - cast(regexp_matches(text, ' 12:.*[ap]m$') as integer))
    {% else %}
    {{ "cast(value as bigint)" if encoding.kind == "number" and not reading.has_fractions else "value" }}
    {% endif %}
    as linkdb_value
from (
{% include "stages/prepare/values.sql" %}

) as meant
