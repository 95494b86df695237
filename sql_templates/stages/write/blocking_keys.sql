-- One row for each way to block that was compared.
{% from "stages/write/_findings.sql" import items %}
{% set counts = dict.fromkeys(("blocks", "pairs", "largest_left", "largest_right", "lost"), "bigint") %}
select item.key{% for name in counts %}, item.{{ name }}{% endfor %}, item.accuracy, coalesce(item.recommended, false) as recommended
from {{ items("keys", dict(counts, key="varchar", accuracy="double", recommended="boolean")) }}
