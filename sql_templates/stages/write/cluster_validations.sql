-- One row for each reference that a run of `dedupe` was compared with.
{% from "stages/write/_findings.sql" import items %}
select item.*
from {{ items("cluster_validations", {
    "reference": "varchar", "sample": "boolean", "records": "bigint",
    "true_pairs": "bigint", "false_pairs": "bigint", "missed_pairs": "bigint",
    "recovered": "bigint", "split": "bigint", "merged": "bigint", "split_and_merged": "bigint",
}) }}
