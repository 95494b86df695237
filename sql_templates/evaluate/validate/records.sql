-- One row for each left record that the reference covers, with both partners. `found` is null if the reference has none.
select
    left_record, run_partner, reference_partner,
    case when reference_partner is not null then run_partner is not distinct from reference_partner end as found
from {{ partners }}
{{ "join" if sample else "left join" }} {{ listed }} using (left_record)
