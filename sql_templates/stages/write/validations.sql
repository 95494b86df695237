-- One row for each reference that the run was compared with.
{% from "stages/write/_findings.sql" import items, agreement, counts %}
select item.reference, {{ counts("item.agreement") }}
from {{ items("validations", {"reference": "varchar", "agreement": agreement}) }}
