-- One row for each record of a side that no pass has linked yet.
select * from {{ records }} where {{ side }}_record not in (select {{ side }}_record from {{ links }})
