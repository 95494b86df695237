-- One row for each record of a side. Those with one value are one cluster, and each that has none is alone.
select
    {{ side }}_record as record, case when {{ side[0] }}0 is null then 'record ' || {{ side }}_record else 'value ' || {{ side[0] }}0 end as cluster,
    cast(1 as double) as belonging
from {{ records }}
