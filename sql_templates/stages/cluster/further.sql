-- One row for each record but the first of a title that is plainly one thing's, and no chain's: many of its records hold
-- the same values of the other fields. Each of those counts by its `bits`.
with votes as (
    select r{{ title }} as title, 0e0 as bits from {{ records }}
    {% for i, bits in bits.items() %}
    union all
    select title, {{ bits | literal }} * (max(n) - 1 - {{ share | literal }} * (sum(n) - 1))
    from (select r{{ title }} as title, count(*) as n from {{ records }} where r{{ i }} is not null group by r{{ title }}, r{{ i }}) as cells
    group by title
    {% endfor %}
)
select right_record from (
    select
        right_record, r{{ title }} as title,
        row_number() over (partition by r{{ title }} order by right_place) as place, count(*) over (partition by r{{ title }}) as size
    from {{ records }}
) as titled
semi join (select title from votes group by title having round(sum(bits), 6) >= 0) as one_thing using (title)
where place > 1 and size >= {{ least }}
