"""The model: what was learned. It holds no ids or value frequencies."""

from graphlib import TopologicalSorter
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from linkdb.errors import InputError
from linkdb.likeness import likeness
from linkdb.spec import Band, Kind, Probability, Relation, Spelling, Threshold, Value, check_bands

MISSING, AGREE = -1, 0
"""Levels are numbered: missing, exact agreement, one for each band or likeness, then plain disagreement."""

ModelRelation = Literal[Relation, "duplicates"]
"""With duplicates, one table is on both sides, and a record may have any number of partners."""

Share = Annotated[float, msgspec.Meta(gt=0, le=1)]


class Context(Value, frozen=True):
    """A field's m and u on the pairs where the field `given` is at `level` or beyond, or else on all other pairs."""

    m: tuple[Share, ...]
    """The share of matches at each level."""
    u: tuple[Share, ...]
    """How random pairs that do not agree divide among the levels after agreement."""
    given: str | None = None
    level: int = 1


class Field(Value, frozen=True):
    name: str
    left: str
    right: str
    kind: Kind
    bands: tuple[Band, ...] = ()
    parents: tuple[str, ...] = ()
    contexts: tuple[Context, ...] = ()
    """A pair takes the first that holds for it. The last is given nothing, so it always holds."""
    fixed_m: Probability | None = None
    fixed_u: Probability | None = None
    spelling: Spelling = Spelling()
    alike: tuple[str, ...] = ()
    """Levels of near agreement, for a field that has no bands."""
    without: tuple[str, ...] = ()
    """The fields whose words are taken out of this one."""
    category_m: dict[str, Probability] = msgspec.field(default_factory=dict)
    """Blake's m for agreement, by the left record's value. Other values take that of the context."""

    @property
    def levels(self) -> range:
        return range(len(self.bands) + len(self.alike) + 2)

    @property
    def level_names(self) -> list[str]:
        unit = " days" if self.kind == "date" else ""
        bands = (f"within {high:g}" if low == -high else f"gap {low:+g} to {high:+g}" for low, high in self.bands)
        likes = map(likeness, self.alike)
        alike = (f"{like.wording} {n}" if like.test == "sql" else like.wording for n, like in enumerate(likes, 1))
        return ["agrees", *(band + unit for band in bands), *alike, "differs"]

    def parts_from_parent(self, context: Context) -> bool:
        """Whether these are the pairs whose first parent does not agree."""
        return context.given in self.parents[:1]


class Model(Value, frozen=True, omit_defaults=False):
    fields: Annotated[tuple[Field, ...], msgspec.Meta(min_length=1)]
    match_rate: Annotated[float, msgspec.Meta(ge=0, le=10**6)]
    """The mean number of partners that a left record has."""
    unseen: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0
    """The share of matches that weigh too little to be searched for."""
    relation: ModelRelation = "one-to-one"
    comparable: Share = 1.0
    """Among duplicates, the share of pairs that are not within a source that is free of them."""
    personal: tuple[str, ...] = ()
    """Among duplicates, the fields that tell the people of a household apart, if the table showed households."""
    rounds: Annotated[int, msgspec.Meta(ge=0, le=1000)] = 10
    """Rounds of belief propagation behind the final probabilities."""
    method: Literal["auto", "blake"] = "auto"
    threshold: Threshold | None = None
    """Blake's threshold, which holds unless the spec gives one."""
    format: Literal[1] = 1

    def index(self, name: str) -> int:
        return [field.name for field in self.fields].index(name)

    def parent(self, i: int) -> int | None:
        """The position of field i's first parent."""
        return next(map(self.index, self.fields[i].parents), None)

    @property
    def impersonal_levels(self) -> dict[int, list[int]]:
        """For each personal field, the levels that housemates take. A shared surname is enough to pass for a swap."""
        fields = {i: self.fields[i] for i in map(self.index, self.personal)}
        return {
            i: [*(n for n, text in enumerate(f.alike, 1) if likeness(text).test == "swapped"), f.levels[-1]]
            for i, f in fields.items()
        }

    def in_order(self) -> list[int]:
        """The fields' positions, each after those that its m and u depend on."""
        given = {f.name: [*f.parents[:1], *(c.given for c in f.contexts if c.given is not None)] for f in self.fields}
        return [self.index(name) for name in TopologicalSorter(given).static_order()]

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"


def parse_model(text: str | bytes, where: str) -> Model:
    try:
        model = msgspec.json.decode(text, type=Model)
        model.in_order()
        if not set(model.personal) <= {field.name for field in model.fields}:
            raise ValueError("`personal` names something that is not a field")
        for field in model.fields:
            _check(field, model)
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{where} is not a linkdb model: {error}. Save one with -o model.json.") from None
    return model


def load_model(path: str | Path) -> Model:
    try:
        return parse_model(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path of the model.") from None
    except TypeError:
        raise InputError(f"The model cannot be a {type(path).__name__}. Give a path, or `run.model`.") from None


def _check(field: Field, model: Model) -> None:
    check_bands(field.bands)
    others = {other.name: other for other in model.fields if other is not field}
    if field.name in others:
        raise ValueError(f"two fields are called {field.name}")
    if any(c.given is not None and c.level not in others[c.given].levels[1:] for c in field.contexts):
        raise ValueError(f"a context of {field.name} is given a level that the other field lacks")
    if not {*field.parents, *field.without} <= others.keys():
        raise ValueError(f"a parent or part of {field.name} is not another field")
    if [likeness(text) for text in field.alike] and (field.bands or field.fixed_u):
        raise ValueError(f"{field.name} has likenesses, and bands or a fixed u too")
    if not field.contexts or [c for c in field.contexts if c.given is None] != [field.contexts[-1]]:
        raise ValueError(f"only the last context of {field.name} must be given nothing")
    if field.category_m and (field.fixed_u or field.bands or len(field.contexts) > 1 or field.contexts[0].m[0] == 1):
        raise ValueError(f"{field.name} has m for each category, so it can only agree or differ")
    if any(not len(c.m) == len(c.u) + 1 == len(field.levels) for c in field.contexts):
        raise ValueError(f"m and u of {field.name} do not fit its levels")
