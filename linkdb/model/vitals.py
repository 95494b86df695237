"""The few figures by which a run can be told from a sound one, and what a change in them looks like."""

from typing import Literal

from linkdb.model.spec import Value

Measure = Literal["records", "linked", "missing", "sharing", "agreeing"]
"""A table's records. The share of the left ones that are linked. The share that lack a field. The chance that two
share its value. The share of links that agree on it."""


class Vital(Value, frozen=True, array_like=True, omit_defaults=False):
    """It is rounded, since a model or a script that holds it must not give exact sizes away."""

    measure: Measure
    field: str
    side: Literal["left", "right", "both"]
    value: float
    records: int
    """Those that it rests on."""


class Change(Value, frozen=True):
    """One that is both large and beyond chance."""

    measure: Measure | Literal["field"]
    field: str
    text: str
