-- One row: the log2 odds that a pair matches before it is compared, and the weight under which its odds do not matter.
{% set exclusive = model.relation.is_exclusive %}
with counts as (
    select (select count(*) from {{ inputs.left }}) as left_rows, (select count(*) from {{ inputs.right }}) as right_rows
),
expected as (
    select *, least(greatest({{ model.match_rate | float | literal }} * left_rows, {{ least | literal }}), left_rows{{ ", right_rows" if exclusive }}) as matches
    from counts
),
seen as (
    select *, matches * {{ (1.0 - model.unseen) | literal }} as found from expected
),
odds as (
    select right_rows, ln(matches / (left_rows - found + 1) / {{ "(right_rows - found + 1)" if exclusive else "right_rows" }}) / ln(2) as prior
    from seen
)
select right_rows, prior, cast(round(ln({{ negligible | literal }}) / ln(2) - prior) as bigint) * {{ BIT }} as floor from odds
