-- One row for each pair of records of two linked people. For other candidates, the right person's first record stands for all.
with expanded as (
    select
        {% for side in ("left", "right") %}
        {{ side ~ "_people.record" if side in people else "p." ~ side ~ "_record" }} as {{ side }}_record,
        {% endfor %}
        probability{% for side in people %} * {{ side }}_people.belonging{% endfor %} as probability, pass, rank, linked
    from {{ pairs }} as p
    {% for side, table in people.items() %}
    join {{ table }} as {{ side }}_people on {{ side }}_people.person = p.{{ side }}_record
    {% endfor %}
    {% if "right" in people %}
    where linked or right_people.record = right_people.person
    {% endif %}
),
compared as (
{% with pairs = "expanded" %}{% include "stages/score/compared.sql" %}{% endwith %}

)
select e.left_record, e.right_record, weight, probability, pass, rank, linked
from expanded as e join compared on compared.left_record = e.left_record and compared.right_record = e.right_record
