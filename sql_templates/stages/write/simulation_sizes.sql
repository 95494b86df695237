-- One row for each size of block that MaCSim tried.
{% set shape = [{"left_records": "bigint", "accuracy": {"mean": "double", "low": "double", "high": "double"}}] %}
select item.left_records, item.accuracy.mean as accuracy, item.accuracy.low as accuracy_low, item.accuracy.high as accuracy_high
from (select unnest(from_json(findings -> '$.simulation.sizes', '{{ shape | tojson }}')) as item from linkdb_findings)
