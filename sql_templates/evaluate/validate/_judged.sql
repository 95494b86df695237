{# A table of pairs by id, cut down to the covered left records, and with the reference's partner beside each. #}
{% macro judged(pairs, data, records) -%}
{{ pairs }}
join {{ data.left_ids }} using (left_id)
join {{ data.right_ids }} using (right_id)
join {{ records }} using (left_record)
{%- endmacro %}
