-- One row for each estimator of the run's errors.
{% from "stages/write/_findings.sql" import items %}
{% set shape = {"estimator": "varchar", "fdr": "double", "fnr": "double", "assumes": "varchar", "refused": "varchar"} %}
select item.{{ shape | join(", item.") }} from {{ items("$.estimates.rows", shape) }}
