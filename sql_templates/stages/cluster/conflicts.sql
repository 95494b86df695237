-- One row for each decision, and for each other pair in a cluster whose values of a field are plainly different.
with mixed as (
    select record, cluster from {{ members }} join {{ scorer.left }} on left_record = record
    where l{{ i }} is not null and cluster in (
        select cluster from {{ members }} join {{ scorer.left }} on left_record = record
        group by cluster having min(l{{ i }}) < max(l{{ i }})
    )
),
within as (
    select a.record as left_record, b.record as right_record from mixed as a join mixed as b on a.cluster = b.cluster and a.record < b.record
),
compared as (
{% with pairs = "within" %}{% include "stages/score/compared.sql" %}{% endwith %}

)
select * from {{ decisions }}
union all
select left_record, right_record, false from compared
where level{{ i }} not in ({{ scorer.model.fields[i].slips | join(", ") }}) and not exists (
    select 1 from {{ decisions }} as d
    where least(d.left_record, d.right_record) = compared.left_record and greatest(d.left_record, d.right_record) = compared.right_record
)
