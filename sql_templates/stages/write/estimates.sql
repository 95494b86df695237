-- One row for each term of each regression, under each linkage.
{% from "stages/write/_findings.sql" import items %}
{% set term = {"term": "varchar", "estimate": "double", "low": "double", "high": "double"} %}
{% set fit = {"linkage": "varchar", "records": "bigint", "estimates": [term]} %}
select item.formula, item.model, fit.linkage, fit.records, one.term, one.estimate, one.low, one.high
from {{ items("analyses", {"formula": "varchar", "model": "varchar", "fits": [fit]}) }},
    unnest(item.fits) as fits(fit), unnest(fit.estimates) as terms(one)
