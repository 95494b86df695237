-- One row for each decided pair, up to `most`, with its levels and weights, and its probability among any rivals.
-- Two duplicates are weighed the same way round as a search weighs them.
with decided as (
    {% if scorer.data.is_one_table %}
    select distinct
        case when a.left_place < b.left_place then a.left_record else b.left_record end as left_record,
        case when a.left_place < b.left_place then b.left_record else a.left_record end as right_record,
        is_match
    from {{ decisions }} as decisions
    join {{ scorer.data.left_records }} as a on a.left_record = decisions.left_record
    join {{ scorer.data.left_records }} as b on b.left_record = decisions.right_record
    where a.left_record <> b.left_record
    {% else %}
    select distinct left_record, right_record, is_match from {{ decisions }}
    {% endif %}
),
compared as (
{% with pairs = "decided" %}{% include "stages/score/compared.sql" %}{% endwith +%}
)
select
    cast(is_match as integer) as is_match, compared.weight, {{ "probability" if scored else "1e0 as probability" }}
    {% for i in range(scorer.comparisons | length) %}, level{{ i }}, weight{{ i }}{% endfor +%}
from decided join compared using (left_record, right_record)
{% if scored %}
left join {{ scored }} using (left_record, right_record)
{% endif %}
order by compared.weight % 1009, compared.weight, is_match limit {{ most }}
