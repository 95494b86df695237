-- One row for each link: those that the rounds made, and those from taking the few pairs that they left one by one.
{# In Spark's dialect, which allows no window function in a recursive query. #}
{% from "stages/resolve/_greedy.sql" import taken %}
with rest as (
    select aggregate(
        sort_array(collect_list(struct(position, left_record, right_record))),
        cast(array() as array<struct<position: int, left_record: int, right_record: int>>),
        (made, pair) -> case
            when size(filter(made, link -> {% for r in records %}link.{{ r }} = pair.{{ r }}{{ " or " if not loop.last }}{% endfor %})) > 0 then made
            else array_append(made, pair)
        end
    ) as links
    from (select *, {{ taken(records) }} as taken from {{ rounds }}) as last_round where taken = 0
)
select left_record, right_record from {{ rounds }} where wins
union all
select link.left_record, link.right_record from rest lateral view explode(links) each_link as link
