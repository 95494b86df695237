-- One row: how many of the records have a value of the outcome, and those values' sum and standard deviation.
{% from "evaluate/bias/_columns.sql" import text, value, as_event, with_source %}
with texts as (
    select {{ text(column) }} as text
    from {{ with_source(records, column, partner) }}
    where record.{{ partner }} is {{ "not " if partnered }}null
),
outcomes as (
    select {{ as_event("text") if binary else value(column, "text") }} as outcome from texts
)
select count(outcome), coalesce(sum(outcome), 0), stddev_samp(outcome) from outcomes
