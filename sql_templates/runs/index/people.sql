-- One row for each person, with the best of their values in each column: the latest or, of those that are equally late,
-- the one with most votes. A record votes for its own value, and in part for any that is a typing error away.
{% from "stages/prepare/_readings.sql" import is_marker %}
{% from "stages/resolve/_ids.sql" import by_id %}
{% from "stages/score/_levels.sql" import one_error %}
with records as materialized (
    select
        given.*, members.cluster as linkdb_cluster, count(*) over (partition by members.cluster) as linkdb_records,
        {{ latest or "0" }} as linkdb_latest
    from {{ rows }} as given
    join (select left_id as linkdb_member, cluster from {{ members }}) as members on linkdb_member = given.{{ id | name }}
),
written as (
    select
        linkdb_cluster as cluster, linkdb_row as record, linkdb_latest as latest,
        unnest(range({{ columns | length }})) as position,
        unnest([{% for column in columns %}cast(records.{{ column | name }} as varchar), {% endfor %}]) as written
    from records where linkdb_records > 1
),
spellings as (
    select cluster, position, written, count(*) as n, max(latest) as latest, min(record) as record
    from written where written is not null group by cluster, position, written
),
held as materialized (
    select cluster, position, lower(trim(written)) as text, sum(n) as n, max(latest) as latest,
        arg_max(record, (n, -record)) as record, arg_max(written, (n, -record)) as written
    from (select * from spellings qualify count(*) over (partition by cluster, position) > 1) as contested
    group by cluster, position, text
),
variants as materialized (
    select * from held qualify row_number() over (partition by cluster, position order by n desc, record) <= {{ most_variants }}
),
mistyped as materialized (
    select a.cluster, a.position, a.text, any_value(a.written) as written, sum(b.n) as typos
    from variants as a join variants as b on a.cluster = b.cluster and a.position = b.position and a.text <> b.text
    where length(a.text) <= {{ LONGEST_SPELLED }} and {{ one_error("a.text", "b.text") }}
    group by a.cluster, a.position, a.text
),
usual as (
    {% for column in columns %}
    select {{ loop.index0 }} as position, cast({{ column | name }} as varchar) as written, count(*) as holders from {{ rows }}
    where cast({{ column | name }} as varchar) in (select written from mistyped where position = {{ loop.index0 }}) group by 2
    {{ "union all" if not loop.last }}
    {% endfor %}
),
chosen as (
    select cluster, position, record
    from held left join mistyped using (cluster, position, text)
    left join (select position as usual_position, written as usual_written, holders from usual) as usual
        on usual_position = position and usual_written = held.written
    qualify row_number() over (partition by cluster, position order by
        {{ is_marker("text") }}
        {% for unknown in columns.values() %}
        {% if unknown %}
            or position = {{ loop.index0 }} and text in ({{ unknown | map("lower") | map("literal") | join(", ") }})
        {% endif %}
        {% endfor %}
        , latest desc nulls last, n + {{ typo_vote }} * coalesce(typos, 0) desc, holders desc nulls last, record desc
    ) = 1
)
select
    linkdb_cluster as cluster, count(*) as linkdb_records
    {% for column in columns %}
    , any_value(records.{{ column | name }}) filter (where coalesce(linkdb_chosen[{{ loop.index0 }}], linkdb_row) = linkdb_row) as {{ column | name }}
    {% endfor %}
from records
left join (
    select cluster as linkdb_cluster, map(list(position), list(record)) as linkdb_chosen from chosen group by cluster
) as choices using (linkdb_cluster)
group by linkdb_cluster
order by {{ by_id("linkdb_cluster") }}
