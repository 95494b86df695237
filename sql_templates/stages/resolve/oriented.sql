-- One row for each decided pair. Two duplicates are the same way round as a search has them.
{% if data.is_one_table %}
select distinct
    case when a.left_place < b.left_place then a.left_record else b.left_record end as left_record,
    case when a.left_place < b.left_place then b.left_record else a.left_record end as right_record,
    is_match
from {{ decisions }} as decisions
join {{ data.left_records }} as a on a.left_record = decisions.left_record
join {{ data.left_records }} as b on b.left_record = decisions.right_record
where a.left_record <> b.left_record
{% else %}
select distinct left_record, right_record, is_match from {{ decisions }}
{% endif %}
