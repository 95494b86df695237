-- One row: for each field, the mean over the left records of the chance of agreeing, and of not agreeing.
select count(*) as records
{% for i in counted %}
{% for part in ("agree_bits", "differ_bits") %}
    , coalesce(avg(case when l{{ i }} is not null then exp({{ part }}{{ i }} * (-ln(2) / {{ BIT }})) end), 1) as {{ part }}{{ i }}
{% endfor %}
{% endfor %}
from {{ scorer.left }}
