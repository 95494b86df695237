-- One row for each of the index's records whose exactly agreeing values tell most, with the wanted values.
{% from "runs/index/_found.sql" import key %}
with wanted as materialized (
{{ wanted }}
),
keys as materialized (
    select {% for i in given %}{{ key("wanted" ~ i) if data.profiles[i].form == "text" else "wanted" ~ i }} as key{{ i }}, {% endfor %} from wanted
),
agreeing as (
    select left_record, 0
        {% for i in given %}
        + case when {{ "left_key" if data.profiles[i].form == "text" else "l" }}{{ i }} = key{{ i }} then {{ bits[i] }} else 0 end
        {% endfor %}
        as bits
    from linkdb_index cross join keys
),
nearest as materialized (
    select left_record from (select * from agreeing where bits > 0 order by bits desc, left_record limit {{ nearest }}) as most
    qualify bits >= {{ least_share }} * max(bits) over ()
)
select held.* replace (cast(left_id as varchar) as left_id), wanted.*
from (select columns(lambda c: c not like 'left\_block%' escape '\') from linkdb_index where left_record in (from nearest)) as held
cross join wanted
