-- Fails if the tables or their links are far unlike the last that were published, or too many links may be false.
select * from {{ ref("linkage_faults") }}
