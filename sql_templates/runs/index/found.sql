-- One row for each record of a batch and each person whom it may describe, or else one that names nobody.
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
select id, people_found.* exclude (asked)
from (select linkdb_row, {{ id | name }} as id from {{ rows }}) as given left join people_found on asked = linkdb_row
order by linkdb_row, rank
