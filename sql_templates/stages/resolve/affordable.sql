-- One row for each of the likeliest greedy links: as many as keep the expected share of false links within the rate.
with doubts as (
    select ranked.*, 1 - least(probability, round(probability, 6)) - {{ rate | literal }} as excess
    from {{ ranked }} as ranked
    join {{ chosen }} as chosen on chosen.left_record = ranked.left_record and chosen.right_record = ranked.right_record
    join {{ probabilities }} as p on p.left_record = ranked.left_record and p.right_record = ranked.right_record
),
totals as (
    select *, sum(excess) over (order by position)
        {% if links %}
        + (select coalesce(sum(1 - probability - {{ rate | literal }}), 0) from {{ links }})
        {% endif %}
        as total
    from doubts
)
select left_record, right_record from totals where position <= (select max(position) from totals where total <= 1e-12)
