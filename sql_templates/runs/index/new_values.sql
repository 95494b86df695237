-- One row for each new record, with each field as the index knows it: by its text, or else by its code.
{% from "stages/score/_texts.sql" import text, looked_up %}
select
    records.* exclude ({% for profile in profiles %}l{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %})
    {% for held in profiles %}
    {% set i, own = loop.index0, data.profiles[loop.index0] %}
    {% if held.form == "text" %}
    , {{ text(data, "left", i) if own.scale == 1 else "regexp_replace(cast(l%d / %d as varchar), '[.]0$', '')" % (i, own.scale) }} as text{{ i }}
    {% elif own.form == "text" %}
    , try_cast(try_cast({{ text(data, "left", i) }} as double) * {{ held.scale }} as bigint) as code{{ i }}
    {% else %}
    , try_cast(cast(l{{ i }} as double) * {{ held.scale }} / {{ own.scale }} as bigint) as code{{ i }}
    {% endif %}
    {% endfor %}
from {{ data.left_records }} as records
{% for i in data.vocabularies %}
{{ looked_up(data, "left", i) }}
{% endfor %}
