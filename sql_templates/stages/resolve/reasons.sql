-- One row for each left record that has candidates but no link, with why.
with rights as (
    select right_record, sum(probability) as right_total, max(probability) as right_best
    from {{ candidates }} group by right_record
),
of_unlinked as (
    select
        c.*, right_total, right_best,
        c.right_record in (select right_record from {{ links }}) as is_taken,
        max(weight) over (partition by left_record) as best_weight
    from {{ candidates }} as c join rights on rights.right_record = c.right_record
    where left_record not in (select left_record from {{ links }})
)
select
    left_record,
    case
        when bool_or(pass is null and probability > {{ LIKELY }}) then '{{ "outside every block" if has_passes else "no rule" }}'
        {% if has_max_fdr %}
        when max(probability) > {{ LIKELY }} then 'over the FDR'
        {% endif %}
        {% if not by_weight %}
        when sum(probability) > 0.5 then 'ambiguous'
        {% endif %}
        {% if exclusive %}
        when bool_or(is_taken and weight = best_weight) then 'partner taken'
        {% endif %}
        {% if by_weight %}
        else 'outside every block'
        {% else %}
        {% if exclusive %}
        -- Its candidate is probably someone's partner, and no rival is twice as likely.
        when bool_or(not is_taken and right_total > 0.5 and probability >= right_best / 2) then 'ambiguous'
        {% endif %}
        else 'too weak'
        {% endif %}
    end as reason,
    count(*) as candidates,
    max(weight) / {{ BIT }} as best_weight,
    round(max(probability), 6) as best_probability
from of_unlinked
group by left_record
