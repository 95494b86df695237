-- One row for each new decision, and each of the run's that is not decided again and has not lost a record.
{% macro pair(table) %}list_sort([cast({{ table }}.left_id as varchar), cast({{ table }}.right_id as varchar)]){% endmacro %}
with removed as (select left_id from {{ batch.gone }} where is_removed)
select 0 as linkdb_row, cast(left_id as varchar) as left_id, cast(right_id as varchar) as right_id, decision
from decisions as old
where left_id not in (from removed) and right_id not in (from removed)
{% if file %}
    and not exists (select 1 from {{ file }} as new where {{ pair("new") }} = {{ pair("old") }} and lower(trim(new.decision)) in ('match', 'non-match'))
union all
select linkdb_row, cast(left_id as varchar), cast(right_id as varchar), cast(decision as varchar) from {{ file }}
{% endif %}
