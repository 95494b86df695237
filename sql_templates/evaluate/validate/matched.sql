-- One row for each row of the reference, with the record of one side that it names, if there is one.
{# Failing an exact match, 7, 007 and 7.0 are the same id, so long as only one record has it. #}
{% from "stages/prepare/_readings.sql" import is_marker, plain_id as plain %}
with ids as (
    select linkdb_row as record, cast({{ id | name }} as varchar) as id from {{ side }}_rows
    {% if by_person %}
    union all
    select linkdb_row, clusters.id
    from clusters join {{ side }}_rows as first on cast(first.{{ id | name }} as varchar) = clusters.cluster
    where clusters.side = {{ side | literal }} and clusters.id <> clusters.cluster
    {% endif %}
),
exact as (
    select position, {{ side }}_text as text, record
    from {{ given }} as given left join ids on ids.id = given.{{ side }}_exact
),
unmatched as (
    select position, text from exact where record is null
),
plain_ids as (
    select {{ plain("trim(id)") }} as id, min(record) as record
    from ids
    where exists (select 1 from unmatched where text is not null)
    group by 1
    having count(*) = 1
)
select position, text, record, false as unknown from exact where record is not null
union all
select position, text, record, record is null and text is not null and not {{ is_marker("text") }}
from unmatched left join plain_ids on plain_ids.id = {{ plain("text") }}
