{# A table of pairs by id, cut down to the covered left records, and with the reference's partner beside each. #}
{% macro judged(pairs) -%}
{{ pairs }}
join left_ids using (left_id)
join right_ids using (right_id)
join validate_records using (left_record)
{%- endmacro %}
