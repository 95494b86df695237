-- One row for each figure that differs from the one expected, both by much and beyond chance.
{% macro whole(value) %}cast(cast(round({{ value }}) as bigint) as varchar){% endmacro %}
{% set shares = "concat(%s, '%%')" | format(whole("100 * value")), "concat(%s, '%%')" | format(whole("100 * usual")) %}
with expected as (
{% include "stages/assess/given_vitals.sql" %}

),
-- Values are shared by chance, which does not depend on a table's size, and by relatives and duplicates, which does.
-- A record may also share them with a partner or a few duplicates, or not.
{% set is_link = vitals | selectattr("side", "eq", "right") | list %}
{% set each_record = "least(seen.records, expected.records)" %}
{% macro angle(share) %}asin(sqrt((least({{ share }}.value, 1) * {{ share }}.records + 0.375) / ({{ share }}.records + 0.75))){% endmacro %}
both_runs as (
    select
        seen.*, expected.value as usual, least(seen.records, expected.records) as fewer,
        sqrt(1 / seen.records + 1 / expected.records) as error_of_share,
        greatest(expected.value * least(expected.records / seen.records, 1) - case when seen.side = 'both' then 1 else 3 end / {{ each_record }}, 0) as least_sharing,
        expected.value * greatest(expected.records / seen.records, 1) + {{ "case when seen.side = 'both' then 1 else 0 end" if is_link else 1 }} / {{ each_record }} as most_sharing,
        2 * abs({{ angle("seen") }} - {{ angle("expected") }}) as effect,
        {% if is_link %}concat('the ', seen.side, ' table'){% else %}'the table'{% endif %} as its_table
    from {{ seen }} as seen
    join expected on expected.measure = seen.measure and expected.field = seen.field and expected.side = seen.side
)
select measure, field, case measure
    when 'records' then concat('There are about ', {{ whole("value") }}, ' records in ', its_table, ', and ', {{ whole("usual") }}, ' were expected.')
    when 'linked' then concat({{ shares[0] }}, ' of the records in ', its_table, ' {{ "have a link" if is_link else "repeat another" }}, and ', {{ shares[1] }}, ' were expected to.')
    when 'missing' then concat(field, ' is missing in ', {{ shares[0] }}, ' of ', its_table, ', and ', {{ shares[1] }}, ' was expected.')
    when 'agreeing' then concat(field, ' agrees in ', {{ shares[0] }}, ' of the links, and ', {{ shares[1] }}, ' was expected.')
    else case when side = 'both'
        then concat(field, ' has far ', case when value > usual then 'more' else 'fewer' end, ' values in common between the tables than expected.')
        else concat(field, ' is far ', case when value > usual then 'less' else 'more' end, ' varied in ', its_table, ' than expected.') end
    end as text
from both_runs
where case measure
    when 'records' then greatest(value, usual) >= {{ limits.records_ratio | literal }} * least(value, usual)
        and abs(value - usual) > {{ limits.errors }} * sqrt(value + usual)
    when 'sharing' then
        value > {{ limits.sharing_ratio }} * most_sharing and (sqrt(value) - sqrt(most_sharing)) * fewer / 2 > {{ limits.errors }}
        or value < least_sharing / {{ limits.sharing_ratio }} and (sqrt(least_sharing) - sqrt(value)) * fewer / 2 > {{ limits.errors }}
    else abs(value - usual) >= case when measure = 'linked' then {{ limits.linked_gap }} else {{ limits.field_gap }} end
        and effect >= {{ limits.share_effect }} and effect > {{ limits.errors }} * error_of_share
    end
order by measure <> 'records', field, measure, side
