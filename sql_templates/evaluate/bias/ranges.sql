-- One row for each range of values between the cuts, numbered from 0. Missing comes last.
select
    case
        {% for cut in cuts %}
        when value < {{ cut | literal }} then {{ loop.index0 }}
        {% endfor %}
        when value is not null then {{ cuts | length }}
    end as part,
    sum(in_first), sum(in_second)
from {{ table }}
group by part
order by part nulls last
