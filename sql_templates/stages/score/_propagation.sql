{# One round of belief propagation over `edges` (left_record, right_record, log_odds, nu), as the table `propagated`:
       mu_ij = r_ij / (1 + sum over j' <> j of r_ij' nu_ij')      nu_ij = 1 / (1 + sum over i' <> i of mu_i'j)
       P_ij  = r_ij nu_ij / (1 + sum over j of r_ij nu_ij) #}

{# The sum over a record's other edges. "Total minus self" would lose the small ones beside a large one. #}
{% macro others(value, record, order) -%}
coalesce(sum({{ value }}) over (
            partition by {{ record }} order by {{ order }} rows between unbounded preceding and 1 preceding), 0)
        + coalesce(sum({{ value }}) over (
            partition by {{ record }} order by {{ order }} rows between 1 following and unbounded following), 0)
{%- endmacro %}

{% macro propagated(edges, exclusive) -%}
with_odds as (
    select *, power(2, greatest(least(log_odds, {{ MOST_BITS }}), -{{ MOST_BITS }})) as odds from {{ edges }}
),
with_mu as (
    select *, odds / (1 + {{ others("odds * nu", "left_record", "right_record") }}) as mu from with_odds
),
propagated as (
    select
        *,
        mu * nu / (1 + mu * nu) as probability,
        {% if exclusive %}
        1 / (1 + {{ others("mu", "right_record", "left_record") }}) as next_nu
        {% else %}
        nu as next_nu
        {% endif %}
    from with_mu
)
{%- endmacro %}
