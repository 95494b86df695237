-- One row for each record of a side, with its person and the chance that it belongs there.
{% from "stages/resolve/_ids.sql" import by_id %}
select record, first_value(record) over (partition by cluster order by {{ by_id(side ~ "_id") }}) as person, belonging
from {{ members }} join {{ ids }} on {{ side }}_record = record
