-- One row for each doubtful left record. Its `doubt` is the chance that the run has it wrong: that its link is false,
-- or that it has a partner but no link. At a threshold the doubt is 1, falling to 0 at the margin. The rest of those
-- under it come last: a threshold is set where the probabilities are not trusted.
{% from "stages/resolve/_ids.sql" import by_id %}
{% from "present/review/_teaching.sql" import with_worth %}
with records as (
    select
        left_record, left_id, first(right_record order by linked desc, weight desc, right_id) as right_record,
        coalesce(1 - max(probability) filter (linked), least(sum(probability), 1)) as chance,
        coalesce(max(weight) filter (linked), max(weight)) as weight
    from {{ pool }} group by left_record, left_id having not bool_or(fixed)
),
doubts as (
    select
        records.*, reason,
        {% if threshold is none %}
        round(chance, 6) as doubt
        {% else %}
        greatest(
            case when weight < {{ threshold | literal }} then least(chance, {{ least_doubt | literal }}) else round(chance, 6) end,
            1 - abs(weight - {{ threshold | literal }}) / {{ margin | literal }}
        ) as doubt
        {% endif %}
    from records left join unlinked on cast(unlinked.left_id as varchar) = records.left_id
),
doubtful as (
    select *, doubt as stake from doubts
    {% if between %}
    where weight between {{ between[0] | literal }} and {{ between[1] | literal }}
    {% else %}
    where doubt >= {{ least_doubt | literal }} or reason = 'ambiguous'
    {% endif %}
),
{{ with_worth("doubtful", scorer) }}
select
    left_record, reason,
    row_number() over (order by {{ "worth" if threshold is none else "doubt" }} desc, weight desc, {{ by_id("left_id") }}) as place,
    left_record in (select left_record from {{ in_files }}) as seen
from doubtful join worths using (left_record, right_record)
