-- One row for each left record, as the index holds it.
{% from "stages/score/_texts.sql" import text, looked_up %}
{% from "runs/index/_found.sql" import key %}
{% set data = scorer.data %}
select
    left_id, cast(cluster as varchar) as cluster, left_record in (select right_record from {{ data.counted }}) as left_counted
    {% for column in columns %}
    , records.{{ column }}
    {% endfor %}
    {% for i in data.vocabularies %}
    , {{ "records.left_text" ~ i if i in scorer.texts else text(data, "left", i) }} as left_text{{ i }}
    , {{ key("left_text" ~ i) }} as left_key{{ i }}
    {% endfor %}
from {{ scorer.left }} as records
join {{ data.left_ids }} using (left_record)
join {{ members }} using (left_id)
{% for i in data.vocabularies if i not in scorer.texts %}
{{ looked_up(data, "left", i) }}
{% endfor %}
