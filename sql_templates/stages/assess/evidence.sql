-- One row for each amount of evidence for a match: how many pairs have it, or how many left records have it in all.
with units as (
    {% if by_pair %}
    select weight / {{ BIT }} as bits from {{ candidates }}
    {% else %}
    select ln(sum(power(2, greatest(least(weight / {{ BIT }}, {{ MOST_BITS }}), -{{ MOST_BITS }})))) / ln(2) as bits
    from {{ candidates }} group by left_record
    {% endif %}
)
select bits, count(*) as units
from (select round(greatest(least(bits, {{ MOST_BITS }}), -{{ MOST_BITS }}) * {{ steps }}) / {{ steps }} as bits from units) as rounded
group by bits order by bits
