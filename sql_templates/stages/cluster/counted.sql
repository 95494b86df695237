-- One row for each record that is not plainly a copy of an earlier one: about one for each cluster.
select * from {{ data.right_records }} where right_record not in (select right_record from {{ copies }})
{% if further %}
    and right_record not in (select right_record from {{ further }})
{% endif %}
