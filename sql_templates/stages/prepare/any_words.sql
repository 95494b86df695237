-- One row: whether any of the first values has several words, in every table. Picking a fair sample costs more.
select true
{% for rows, expressions in columns.items() %}
    and exists (
        select 1 from (select concat({{ expressions | join(", ") }}) as text from {{ rows }} limit {{ size }}) as first_rows
        where text like '% %' or text like '%,%'
    )
{% endfor %}
