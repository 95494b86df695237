-- One row for each of the likeliest greedy links: as many as keep the expected share of false links within the rate.
-- That holds while the sum, over all links, of the chance of being false less the rate is at most 0.
with excesses as (
    select ranked.*, 1 - least(probability, round(probability, 6)) - {{ rate | literal }} as excess
    from {{ ranked }} as ranked
    join {{ chosen }} as chosen on chosen.left_record = ranked.left_record and chosen.right_record = ranked.right_record
    join {{ probabilities }} as p on p.left_record = ranked.left_record and p.right_record = ranked.right_record
),
running as (
    select *, sum(excess) over (order by position)
        {% if links %}
        + (select coalesce(sum(1 - probability - {{ rate | literal }}), 0) from {{ links }})
        {% endif %}
        as excess_so_far
    from excesses
)
select left_record, right_record from running
where position <= (select max(position) from running where excess_so_far <= 1e-12)
