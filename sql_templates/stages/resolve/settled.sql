-- One row for each link so far. A rule adds a pair only where it finds exactly one partner.
{% from "stages/resolve/_rules.sql" import free, agree %}
{% set rule = rules.ranked[rank - 1] %}
with {{ free(rules, settled, exclusive) }},
found as (
    select
        left_record, right_record,
        count(*) over (partition by left_record) as partners,
        {{ "count(*) over (partition by right_record)" if exclusive else 1 }} as suitors
    from r join l on {{ agree(rule) }} and {{ rule.condition or "true" }}
    where not exists (select 1 from {{ decisions }} as decisions where decisions.left_record = l.left_record and decisions.right_record = r.right_record)
)
select * from {{ settled }}
union all
select left_record, right_record, {{ rank }} from found where partners = 1 and suitors = 1
