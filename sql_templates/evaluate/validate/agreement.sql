-- One row: the covered records, by what the run and the reference did with each.
select
    count(*) filter (run_partner = reference_partner) as same,
    count(*) filter (run_partner <> reference_partner) as different,
    count(*) filter (run_partner is null and reference_partner is not null) as missed,
    count(*) filter (run_partner is not null and reference_partner is null) as extra,
    count(*) filter (run_partner is null and reference_partner is null) as neither
from {{ records }}
