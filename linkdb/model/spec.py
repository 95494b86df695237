"""The spec: what the user has decided. Whatever it leaves out is learned from the data."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from linkdb.errors import InputError
from linkdb.model.levels import parse_level

Kind = Literal["category", "number", "date", "text", "code", "email", "list", "point"]
Role = Literal[
    "forename",
    "surname",
    "full_name",
    "birth_date",
    "age",
    "sex",
    "personal_number",
    "place",
    "contact",
    "title",
    "none",
]
ROLES: tuple[Role, ...] = get_args(Role)
IDENTIFYING: tuple[Role, ...] = ("forename", "full_name", "birth_date", "personal_number")
"""The roles that tell the people of one household apart."""
NAMES: tuple[Role, ...] = ("forename", "surname", "full_name")
InLatin = bool | Literal["consonants"]
LinkRelation = Literal["one-to-one", "many-to-one", "one-to-many", "many-to-many"]
Method = Literal["auto", "blake", "deterministic"]
Probability = Annotated[float, msgspec.Meta(gt=0, lt=1)]
Threshold = Annotated[float, msgspec.Meta(ge=-1000, le=1000)]
Band = tuple[float, float]
"""The least and the greatest gap of a level, as right minus left."""

ROW = "linkdb_row"
"""The column that numbers an input's records, from 1. It is the id of a table that has none."""
KEY = "linkdb_key"
"""The id of a record among several tables: its source, a colon, and its own id."""


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An immutable structure that is stored as TOML or JSON."""


DateFormat = Literal["dmy", "mdy", "ymd", "excel", "sas", "unix"]


class Spelling(Value, frozen=True, kw_only=True):
    """What the values cannot say about themselves."""

    missing: tuple[str | int | float, ...] = ()
    keep: tuple[str | int | float, ...] = ()
    """Real values that look as if they meant missing."""
    recode: dict[str, str | int] = {}
    left_codes: dict[str, str | int] = {}
    right_codes: dict[str, str | int] = {}
    """All of one side's codes, each with what the other side calls it. Any other code is missing."""
    dates: DateFormat | tuple[DateFormat, DateFormat] | None = None
    last_year: Annotated[int, msgspec.Meta(ge=1100, le=2900)] | None = None
    decimal: Literal[".", ","] | None = None

    @property
    def spelling_options(self) -> dict[str, Any]:
        """Those that are given, as keyword arguments."""
        return {key: getattr(self, key) for key in Spelling.__struct_fields__ if getattr(self, key)}

    @property
    def kept(self) -> list[str]:
        return [str(value).strip().lower() for value in self.keep]

    def codes(self, side: str) -> dict[str, str | int]:
        return self.left_codes if side == "left" else self.right_codes

    def keeps(self, value: str) -> bool:
        return value.lower() in self.kept


class FieldSpec(Spelling, frozen=True):
    left: str | None = None
    right: str | None = None
    kind: Kind | None = None
    role: Role | None = None
    within: tuple[float | Band, ...] | None = None
    levels: tuple[str, ...] | None = None
    m: Probability | None = None
    u: Probability | None = None
    flag: bool | None = None
    latin: InLatin | None = None
    exclusive: bool = False

    def __post_init__(self) -> None:
        if self.within and (self.kind not in (None, "number", "date") or self.m or self.u or self.levels):
            raise ValueError("`within` needs a number or a date, and cannot go with `levels`, `m` or `u`")
        if len({parse_level(text) for text in self.levels or ()}) < len(self.levels or ()):
            raise ValueError("`levels` lists a level twice")
        if self.levels and (self.m or self.u):
            raise ValueError("`levels` cannot go with `m` or `u`")
        if self.m and self.u and self.m <= self.u:
            raise ValueError("`m` must be greater than `u`")
        if self.flag and (self.kind not in (None, "category") or self.within):
            raise ValueError("a `flag` is a category, so it cannot go with another `kind` or with `within`")
        check_bands(self.bands)

    @property
    def has_columns(self) -> bool:
        return bool(self.left or self.right)

    @property
    def has_two_sides(self) -> bool:
        """Whether it reads the right table otherwise than the left."""
        return self.right not in (None, self.left) or bool(self.left_codes or self.right_codes)

    @property
    def fixes_comparison(self) -> bool:
        """Whether it leaves a fit no levels to choose."""
        return any(choice is not None for choice in (self.within, self.levels, self.m, self.u))

    @property
    def bands(self) -> tuple[Band, ...]:
        return tuple(gap if isinstance(gap, tuple) else (-gap, gap) for gap in self.within or ())


class Ids(Value, frozen=True):
    left: str | None = None
    right: str | None = None


class Pass(Value, frozen=True):
    block: str | None = None


class Rule(Value, frozen=True):
    agree: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    where: str | None = None


class Disclosure(Value, frozen=True):
    """How a report protects small counts."""

    hide_under: Annotated[int, msgspec.Meta(ge=0)] = 10
    round_to: Annotated[int, msgspec.Meta(ge=1)] = 5


class Spec(Spelling, frozen=True):
    id: str | Ids | None = None
    fields: dict[str, FieldSpec] = {}
    """If there are any, only these and `add` are compared."""
    add: dict[str, FieldSpec] = {}
    drop: tuple[str, ...] = ()
    pairing: Literal["auto", "names"] = "auto"
    method: Method | None = None
    rules: tuple[Rule, ...] = ()
    passes: tuple[Pass, ...] = ()
    threshold: Threshold | None = None
    max_fdr: Annotated[float, msgspec.Meta(ge=0, lt=1)] | None = None
    relation: LinkRelation | None = None
    entity: str | Ids | None = None
    latest: str | None = None
    personal: tuple[str, ...] | None = None
    unique: tuple[str, ...] = ()
    max_pairs: Annotated[int, msgspec.Meta(gt=0)] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    disclosure: Disclosure = Disclosure()

    def __post_init__(self) -> None:
        if self.method == "deterministic" and (not self.rules or self.passes or self.has_cutoff):
            raise ValueError("the deterministic method needs `rules`, and takes no `passes`, `threshold` or `max_fdr`")
        if self.threshold is not None and self.max_fdr is not None:
            raise ValueError("`threshold` and `max_fdr` both say where to stop linking, so give only one")
        if self.method == "blake" and (self.entity or self.relation in ("one-to-many", "many-to-many")):
            raise ValueError("Blake's method takes each record for a person, so it has no `entity` or such `relation`")
        if self.left_codes or self.right_codes:
            raise ValueError("`left_codes` and `right_codes` belong in a field")

    @property
    def pairs_columns(self) -> bool:
        """Whether it leaves linkdb to find the columns that hold the same thing, and their codes."""
        return not self.fields and self.pairing == "auto"

    @property
    def named_fields(self) -> dict[str, FieldSpec]:
        """Those that it lists or adds."""
        return self.fields | self.add

    def field(self, name: str) -> FieldSpec:
        """What it says of this field in particular."""
        return self.named_fields.get(name, FieldSpec())

    @property
    def has_cutoff(self) -> bool:
        return self.threshold is not None or self.max_fdr is not None

    def with_spelling(self, field: FieldSpec) -> FieldSpec:
        """The field, with what the spec says of every field's spelling."""
        both = {
            "missing": tuple(dict.fromkeys((*self.missing, *field.missing))),
            "keep": tuple(dict.fromkeys((*self.keep, *field.keep))),
            "recode": self.recode | field.recode,
        }
        return msgspec.structs.replace(field, **(self.spelling_options | field.spelling_options | both))

    @property
    def with_entity_rule(self) -> Spec:
        """To `dedupe`, an entity is a rule."""
        entity = self.entities.left
        return msgspec.structs.replace(self, rules=(Rule((entity,)), *self.rules)) if entity else self

    @property
    def entities(self) -> Ids:
        return self.entity if isinstance(self.entity, Ids) else Ids(self.entity, self.entity)

    @property
    def ids(self) -> Ids:
        return self.id if isinstance(self.id, Ids) else Ids(self.id, self.id)


def check_bands(bands: tuple[Band, ...]) -> None:
    """The search joins on one band to find all the narrower ones, so each must hold the one before."""
    for number, (low, high) in enumerate(bands):
        is_band = math.isfinite(high - low) and low <= high and (low, high) != (0, 0)
        holds_earlier = all(low <= inner[0] and inner[1] <= high and (low, high) != inner for inner in bands[:number])
        if not (is_band and holds_earlier):
            raise ValueError("each band must hold the one before, as in [3, 14] or [[0, 3], [-3, 14]]")


def load_spec(
    source: str | Path | Mapping[str, Any] | Spec | None, fields: str | Sequence[str] | None = None, **options: Any
) -> Spec:
    """The spec in a TOML file or a mapping, overridden by the options that are given."""
    if isinstance(fields, str):
        fields = [name.strip() for name in fields.split(",") if name.strip()]
    if fields is not None and not len(fields):
        raise InputError("The list of fields is empty. Name some, as in --fields age,sex, or leave the option out.")
    where = str(source) if isinstance(source, str | Path) else "the spec"
    try:
        if isinstance(source, str | Path):
            source = msgspec.toml.decode(Path(source).expanduser().read_text("utf-8-sig"))
        keys = msgspec.convert(
            msgspec.to_builtins(source) if isinstance(source, Spec) else source or {}, dict[str, Any]
        )
        keys = keys | {key: value for key, value in options.items() if value is not None}
        listed = msgspec.convert(keys.get("fields", {}), dict[str, Any] | list[str])
        entries = listed if isinstance(listed, dict) else {name: {} for name in listed}
        added = msgspec.convert(keys.get("add", {}), dict[str, Any])
        if fields is not None:  # the option names every field, and the spec says how to read them
            entries, added = {name: (entries | added).get(name, {}) for name in fields}, {}
        keys["fields"] = {name: _field(where, name, entry) for name, entry in entries.items()}
        keys["add"] = {name: _field(where, name, entry) for name, entry in added.items()}
        return msgspec.convert(keys, Spec)
    except OSError as error:
        raise InputError(f"{where}: {error.strerror}. Check the path of the spec.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{where}: {error}. A spec's keys are {', '.join(Spec.__struct_fields__)}.") from None


def _field(where: str, name: str, entry: object) -> FieldSpec:
    try:
        return msgspec.convert(entry, FieldSpec)
    except msgspec.ValidationError as error:
        if "$.role" in str(error):
            remedy = f"The roles are {', '.join(ROLES)}"
        else:
            remedy = f"A field's keys are {', '.join(FieldSpec.__struct_fields__)}"
        raise InputError(f"{where}, field {name}: {error}. {remedy}.") from None
