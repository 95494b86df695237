-- No rows, with the columns of a table of pairs.
select cast(0 as integer) as left_record, cast(0 as integer) as right_record, cast(0 as bigint) as weight
{% if gaps is not none %}
    {% for i in range(scorer.comparisons | length) %}, 0 as level{{ i }}, 0 as weight{{ i }}{% endfor %}{% for i in gaps %}, cast(0 as bigint) as gap{{ i }}{% endfor %}

{% endif %}
where false
