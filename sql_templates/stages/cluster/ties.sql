-- One row for each two clusters that could be one, the smaller first. Their tie is the mean, over the records of the
-- smaller, of each one's best probability with the larger. `pairs` is the sum of all their pairs' probabilities.
with sizes as (
    select cluster, count(*) as size, bit_or(sources) as sources from {{ members }} group by cluster
),
sums as (
{% if singletons %}
    select own, other, best / 1e6 as best, total / 1e6 as pairs, weight, parted, lookalike from {{ bonds }}
{% else %}
    select own, other, sum(best) / 1e6 as best, sum(total) / 1e6 as pairs, max(weight) as weight, max(parted) as parted,
        max(lookalike) as lookalike
    from {{ bonds }} group by own, other
{% endif %}
)
select own, other, best / a.size as tie, pairs, weight, a.size, pairs / a.size / b.size as density
from sums join sizes as a on a.cluster = own join sizes as b on b.cluster = other
where (a.size < b.size or (a.size = b.size and own > other)) and a.sources & b.sources = 0 and parted = 0
    and (lookalike = 0 or best / a.size >= {{ sure | literal }})
