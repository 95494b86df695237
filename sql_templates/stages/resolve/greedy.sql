-- One row for each link that taking the ranked pairs one by one would make. Each round keeps the pairs that rank first
-- for both of their records, and drops the pairs that touch those.
{% from "stages/resolve/_greedy.sql" import is_first, taken %}
with recursive with_rivals as (
    select
        *,
        {% for record in records %}
        {{ "or " if not loop.first }}{{ record }} in (select {{ record }} from {{ ranked }} group by {{ record }} having count(*) > 1)
        {% endfor %}
        as has_rival
    from {{ ranked }}
),
rounds as (
    select left_record, right_record, position, {{ is_first(records) }} as wins from with_rivals where has_rival
    union all
    select left_record, right_record, position, {{ is_first(records) }} as wins
    from (
        select
            left_record, right_record, position,
            {{ taken(records) }} as taken
        from rounds
    ) as last_round
    where taken = 0
)
select left_record, right_record from with_rivals where not has_rival
union all
select left_record, right_record from rounds where wins
