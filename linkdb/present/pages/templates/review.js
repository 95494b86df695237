"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

{% for part in "csv ids contradictions decisions sheets view conflicts actions files keys".split() %}
{% include "review_" ~ part ~ ".js" %}


{% endfor %}
