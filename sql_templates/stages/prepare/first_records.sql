-- One row for each person of a side: the record that stands for them.
select * from {{ records }} where {{ side }}_record in (select person from {{ people }})
