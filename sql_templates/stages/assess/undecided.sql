-- One row for each record of a side that no reviewer has matched.
select * from {{ records }} where {{ side }}_record not in (select {{ side }}_record from {{ decisions }} where is_match)
