-- About `share` of a side's records, drawn by a hash of their codes.
{% from "stages/score/_hash.sql" import summed, cubed, prime %}
{% if share < 1 %}
select * exclude (total) from (select *, {{ summed(side, hash) }} as total from {{ source }}) as summed
where {{ cubed("total") }} < {{ (share * prime) | int }}
{% else %}
select * from {{ source }}
{% endif %}
