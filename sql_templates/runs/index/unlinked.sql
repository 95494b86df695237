-- One row for each of these records that is in no cluster with another, and why. Their ids stand in for their numbers.
with by_id_pairs as (select left_id as left_record, right_id as right_record, weight * {{ BIT }} as weight, probability, pass from {{ candidates }}),
by_id_members as (select left_id as record, cluster from {{ members }}),
by_id_ids as (select left_id as left_record, left_id from {{ members }})
select * from (
{% with candidates = "by_id_pairs", members = "by_id_members", data = {"left_ids": "by_id_ids"} %}
{% include "stages/cluster/unlinked.sql" %}
{% endwith %}

)
