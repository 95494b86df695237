-- One row for each band of probability, numbered from 0: its candidate pairs, and how many the reference has.
{% from "evaluate/validate/_judged.sql" import judged %}
select
    {% for edge in edges %}cast(probability >= {{ edge | literal }} as integer){{ " + " if not loop.last }}{% endfor %} as band,
    count(*), round(avg(probability), 6), count(*) filter (right_record = reference_partner)
from {{ judged("candidates", data, records) }}
where probability is not null
group by band
order by band
