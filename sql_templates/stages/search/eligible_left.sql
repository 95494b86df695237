-- One row for each left record that could reach the floor, with the most that a pair of it could weigh.
{% from "stages/search/_bounds.sql" import bound %}
with tops as (
    select *, 0
        {% for each in bounds %}
        + {{ bound(each) }}
        {% endfor %}
        as top
    from {{ left }}
)
select *, cast({{ floor }} as bigint) as floor from tops where top >= {{ floor }}
