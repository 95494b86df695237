"""Who a record may be, as the caller gets it."""

from linkdb.model.spec import Value
from linkdb.runs.explanation.result import FieldWeight
from linkdb.terminal import paragraphs, text_table


class Person(Value, frozen=True):
    cluster: str
    probability: float
    record: str
    """The id of their record that is most like the given one."""
    weight: float
    fields: tuple[FieldWeight, ...]
    """With the given values on the left."""


class Found(Value, frozen=True, omit_defaults=False):
    cluster: str | None
    """The person, if one is more likely than not."""
    probability: float
    """That of the likeliest."""
    people: tuple[Person, ...]
    """The likeliest first, and then the runners-up."""

    def __repr__(self) -> str:
        if not self.people:
            return "Nobody in the index agrees with enough of this record."
        best = self.people[0]
        verdict = "This is" if self.cluster else "No one person is likely. The nearest is"
        reasons = [(f.field, f.left or "", f.right or "", f.level, f"{f.weight:+.2f}") for f in best.fields]
        rivals = [
            (each.cluster, each.record, f"{each.probability:.4f}", f"{each.weight:+.2f}") for each in self.people[1:]
        ]
        return paragraphs(
            f"{verdict} person {best.cluster}, with probability {best.probability:.4f}.",
            text_table(("Field", "Given", f"Record {best.record}", "Level", "Weight"), reasons),
            text_table(("Runner-up", "Record", "Probability", "Weight"), rivals, (-2, -1)) if rivals else "",
        )
