-- One row for each tenth of a bit: the left records whose best candidate weighs that much.
select floor(weight / {{ BIT // 10 }}) / 10 as weight, count(*) as records
from (select max(weight) as weight from {{ pairs }} group by left_record) as best
group by floor(weight / {{ BIT // 10 }})
order by weight
