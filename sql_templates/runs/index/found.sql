-- One row for each record of a batch and each person whom it may describe.
{% from "runs/index/_found.sql" import held_value, people_found %}
with compared as (
{% include "stages/score/compared.sql" %}

),
weighed_records as (
    select compared.left_record as asked, cluster, left_id as record, weight
    {% for profile in index.state.profiles %}
    {% set i = loop.index0 %}
    , {{ held_value(profile, i) }} as value{{ i }}, level{{ i }}, weight{{ i }}
    {% endfor %}
    from compared join {{ index.records }} as held on held.left_record = right_record
),
{{ people_found(model, prior, most, least) }}
select * from people_found
