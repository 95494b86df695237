-- One row for each unlinked person of a side and each linked one of the other that it resembles, with the chance that it
-- is a part of that one's partner.
{% set other = "right" if side == "left" else "left" %}
select person, resembles, partner, odds / (1 + sum(odds) over (partition by person)) as probability
from (
    select
        c.{{ side }}_record as person, c.{{ other }}_record as resembles, links.{{ side }}_record as partner,
        power(2, least(c.weight / {{ BIT }} + ln({{ odds | literal }} / (select count(*) from {{ others }})) / ln(2), {{ MOST_BITS }})) as odds
    from {{ candidates }} as c join {{ links }} as links on links.{{ other }}_record = c.{{ other }}_record
    where c.{{ side }}_record not in (select {{ side }}_record from {{ links }})
) as resembling
