-- One row for each level of a field: the pairs at that level, among those that agree on all the other fields.
{% from "stages/score/_weights.sql" import level %}
select level, sum(n) from (
    select {{ level(i, {"bands": bands, "likes": ()}) }} as level, n
    from {{ cells.right }} join {{ sample }} on true{% for j in others %} and r{{ j }} = l{{ j }}{% endfor %}

) as pairs
group by level
