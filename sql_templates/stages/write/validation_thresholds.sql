-- One row for each reference and threshold.
{% from "stages/write/_findings.sql" import items, agreement, counts %}
select item.reference, step.threshold, {{ counts("step.agreement") }}
from {{ items("validations", {"reference": "varchar", "thresholds": [{"threshold": "double", "agreement": agreement}]}) }},
    unnest(item.thresholds) as steps(step)
order by 1, 2
