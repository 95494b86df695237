-- One row for each decision, and for a pair of records of each two clusters that a rule joins.
{% from "stages/resolve/_rules.sql" import agree, keys %}
with l as (select records.*, cluster as left_cluster from {{ rules.left }} as records join {{ members }} on record = left_record),
r as (select records.*, cluster as right_cluster from {{ rules.right }} as records join {{ members }} on record = right_record),
shared as (
    select {{ keys(rule, "l") }} from l group by {{ keys(rule, "l") }} having count(distinct left_cluster) between 2 and {{ most }}
),
matches as (
    select left_record, right_record,
        row_number() over (
            partition by least(left_cluster, right_cluster), greatest(left_cluster, right_cluster) order by left_record, right_record
        ) as turn
    from (select * from l semi join shared using ({{ keys(rule, "l") }})) as l
    join r on {{ agree(rule) }} and left_cluster <> right_cluster and {{ rule.condition or "true" }}
    where not exists (
        select 1 from {{ decisions }} as d
        where least(d.left_record, d.right_record) = least(l.left_record, r.right_record)
            and greatest(d.left_record, d.right_record) = greatest(l.left_record, r.right_record)
    )
)
select * from {{ decisions }}
union all
select left_record, right_record, true from matches where turn = 1
