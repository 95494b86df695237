-- One row: the links that rules made between records which the compared fields say are different people.
select count(*) from {{ links }} where rank is not null and weight < 0
