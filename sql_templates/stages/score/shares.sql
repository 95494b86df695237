-- One row for each value of a field and of its parents: the share of right records with those parents that hold it.
-- A family is the right records that have the same parents.

{# Good-Turing: a small count c becomes (c + 1) N(c + 1) / N(c), where N(c) is the number of cells with that count. #}
{% macro good_turing(cells) -%}
    select
        n,
        case when n < {{ smoothing.under }} and cells >= {{ smoothing.least_cells }}
            then (n + 1) * cast(case when next_n = n + 1 then next_cells else 1 end as double) / cells
            else n
        end as smooth_n
    from (
        select n, count(*) as cells, lead(n) over (order by n) as next_n, lead(count(*)) over (order by n) as next_cells
        from {{ cells }} group by n
    ) as frequencies
{%- endmacro %}
{% set family %}{% for p in parents %}parent{{ loop.index0 }}, {% endfor %}{% endset %}
with held as (
    select {% for p in parents %}r{{ p }} as parent{{ loop.index0 }}, {% endfor %}r{{ i }} as code from {{ data.counted }}
),
cells as (
    select {{ family }}code, count(*) as n from held where code is not null group by {{ family }}code
),
families as (
    select {{ family }}cast(sum(n) as bigint) as n from cells{{ " group by " ~ family[:-2] if parents }}
),
smooth_cells as (
{{ good_turing("cells") }}
),
smooth_families as (
{{ good_turing("families") }}
)
select cells.*, families.n as family_n, least(smooth_cells.smooth_n / smooth_families.smooth_n, 1) as share
from cells
join families on true{% for p in parents %} and cells.parent{{ loop.index0 }} is not distinct from families.parent{{ loop.index0 }}{% endfor +%}
join smooth_cells on smooth_cells.n = cells.n
join smooth_families on smooth_families.n = families.n
{% if is_sparse %}
where code in (select l{{ i }} from {{ data.left_records }})
{% endif %}
