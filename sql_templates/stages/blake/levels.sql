-- One row for each level of a field: the pairs at that level, among those that agree on all the other fields.
{% from "stages/score/_columns.sql" import all_agree %}
{% from "stages/score/_compare.sql" import level_of %}
with pairs as (
    select {{ level_of(i, bands, ()) }} as level, n
    from {{ cells.right }} join {{ sample }} on {{ all_agree(others) }}
)
select level, sum(n) from pairs group by level
