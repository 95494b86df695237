-- One row for each two clusters that could be one, the smaller first. Their tie is the mean, over the records of the
-- smaller, of each one's best probability with the larger. `expected_pairs` is the sum of all their pairs' probabilities,
-- and `density` is their mean.
with sizes as (
    select cluster, count(*) as size, bit_or(sources) as sources from {{ members }} group by cluster
),
sums as (
{% if singletons %}
    select
        own, other, best / {{ scale | literal }} as best, total / {{ scale | literal }} as expected_pairs,
        weight, non_match, lookalike
    from {{ edges }}
{% else %}
    select
        own, other, sum(best) / {{ scale | literal }} as best, sum(total) / {{ scale | literal }} as expected_pairs,
        max(weight) as weight, max(non_match) as non_match, max(lookalike) as lookalike
    from {{ edges }} group by own, other
{% endif %}
)
select
    own, other, best / smaller.size as tie, expected_pairs, weight, smaller.size,
    expected_pairs / smaller.size / larger.size as density
from sums
join sizes as smaller on smaller.cluster = own
join sizes as larger on larger.cluster = other
where (smaller.size < larger.size or (smaller.size = larger.size and own > other))
    and smaller.sources & larger.sources = 0
    and non_match = 0
    and (lookalike = 0 or best / smaller.size >= {{ lookalike_tie | literal }})
