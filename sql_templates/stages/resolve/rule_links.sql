-- One row for each link so far. A rule adds a pair only where it finds exactly one partner.
{% from "stages/resolve/_rules.sql" import free, agree %}
with {{ free(rules, settled, exclusive) }},
agreeing as (
    select
        left_record, right_record,
        count(*) over (partition by left_record) as partners_of_left
        {% if exclusive %}
        , count(*) over (partition by right_record) as partners_of_right
        {% endif %}
    from (
        select distinct left_record, right_record from r join l on {{ agree(rule) }} and {{ rule.condition or "true" }}
    ) as pairs
    where not exists (
        select 1 from {{ decisions }} as decisions
        where decisions.left_record = pairs.left_record and decisions.right_record = pairs.right_record
    )
)
select * from {{ settled }}
union all
select left_record, right_record, {{ rank }} from agreeing
where partners_of_left = 1{% if exclusive %} and partners_of_right = 1{% endif %}

