-- One row for each cut-off that MaCSim tried, with means over the simulations and their 95% Monte Carlo intervals.
{% set interval = {"mean": "double", "low": "double", "high": "double"} %}
{% set measures = ("accuracy", "fnr", "fdr", "fdr_linked_only") %}
{% set shape = [dict(dict.fromkeys(measures, interval), cutoff="double")] %}
select
    item.cutoff, item.cutoff = recommended as recommended
    {% for name in measures %}
    , item.{{ name }}.mean as {{ name }}, item.{{ name }}.low as {{ name }}_low, item.{{ name }}.high as {{ name }}_high
    {% endfor %}
from (
    select
        unnest(from_json(findings -> '$.simulation.cutoffs', '{{ shape | tojson }}')) as item,
        cast(findings ->> '$.simulation.recommended.cutoff' as double) as recommended
    from linkdb_findings
)
