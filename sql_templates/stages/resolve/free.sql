-- One row for each record of a side that no pass has linked yet.
{% set linked = "select " ~ side ~ "_record from " ~ links %}
select * from {{ records }}
where {{ side }}_record not in ({{ "select record from " ~ people ~ " where person in (" ~ linked ~ ")" if people else linked }})
