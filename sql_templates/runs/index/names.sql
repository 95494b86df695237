-- One row for each new cluster, with its person's id. An heir takes the oldest id that it inherits. Any other cluster is a
-- new person, named after its first record that never named anyone, or else after its first record and this batch.
{% from "stages/resolve/_ids.sql" import by_id %}
with inherited as materialized (
    select part, person
    from {{ overlaps }} left join (select cluster as person, batch from {{ logged }} where change = 'new') as births using (person)
    where is_heir
    qualify row_number() over (partition by part order by coalesce(batch, 0), records desc, {{ by_id("person") }}) = 1
),
used as (select cast(cluster as varchar) as person from {{ before }} union select cluster from {{ logged }}),
offered as (
    select groups.cluster as part, left_id, cast(left_id as varchar) in (from used) as is_used
    from {{ groups }} as groups where groups.cluster not in (select part from inherited)
)
select part, person, false as is_new from inherited
union all
select part, cast(left_id as varchar) || case when is_used then '#{{ batch }}' else '' end, true
from offered qualify row_number() over (partition by part order by is_used, {{ by_id("left_id") }}) = 1
