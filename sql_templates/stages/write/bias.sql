-- One row for each value, or range of values, of each column on which linked and unlinked records were compared.
{% set shape = [{"column": "varchar", "groups": [{"label": "varchar", "first": "bigint", "second": "bigint"}]}] %}
select item."column" as column_name, part.label as value, part.first as linked, part.second as unlinked
from (select unnest(from_json(findings -> '$.bias.columns', '{{ shape | tojson }}')) as item from linkdb_findings),
    unnest(item.groups) as parts(part)
