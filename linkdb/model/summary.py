"""What a run did, as figures and as text."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Literal

import msgspec

from linkdb.model.model import LOOKS_LIKE, LookalikeName
from linkdb.model.notes import Note
from linkdb.model.pairings import Pairing, Suggestion
from linkdb.model.spec import KEY, ROW, Method, Role, Value
from linkdb.model.vitals import Change, Vital
from linkdb.notebook import html_lines, page
from linkdb.terminal import counted, labelled_lines


class Input(Value, frozen=True):
    name: str
    records: int
    id: str
    repeats: int
    """Records that equal an earlier one on every compared field."""
    sha256: str | None
    """Of the file, if the input was one."""


class PassCount(Value, frozen=True):
    block: str | None
    candidates: int
    links: int


class RuleCount(Value, frozen=True):
    rule: str
    links: int


class People(Value, frozen=True):
    """A run's figures with one record for each person."""

    left: int
    right: int
    links: int
    expected_false: float
    expected_missed: float


class Summary(Value, frozen=True):
    links: int
    expected_false: float
    expected_missed: float
    fdr: float
    """Expected false links, over links."""
    fnr: float
    """Expected missed links, over expected matches."""
    ambiguous: int
    search_exact: bool
    floor: float
    left: Input
    right: Input
    fields: dict[str, str]
    left_out: dict[str, str]
    method: Method
    threshold: float | None
    max_fdr: float | None
    decided: int
    """Links that a file of decisions made."""
    rules: tuple[RuleCount, ...]
    passes: tuple[PassCount, ...]
    notes: tuple[str, ...]
    versions: dict[str, str]
    clusters: int | None = None
    """For `dedupe`, whose links are all the pairs within clusters."""
    people: People | None = None
    """For `link`, if a table repeats people. The links are then all the pairs of records of the linked people."""
    fitted: bool = True
    """False if the run applied a saved model."""
    false_by_rules: float = 0.0
    """The part of the expected false links that the rules made."""
    roles: dict[str, Role] = msgspec.field(default_factory=dict)
    """Of the fields that have one."""
    lookalikes: tuple[LookalikeName, ...] = ()
    """The classes of pairs that the model tells from matches."""
    spellings: dict[str, dict[str, str]] = msgspec.field(default_factory=dict)
    """For each field, the commonest learned variants with their usual forms, which are empty for words passed over."""
    pairings: tuple[Pairing, ...] = ()
    """The fields that are more than two columns of one name."""
    suggestions: tuple[Suggestion, ...] = ()
    taught: bool = False
    """Whether the decisions changed the model."""
    judged: bool = False
    """Whether a model of all pairs, with no rule or block, gave the expected errors."""
    doubted: bool = False
    """Whether the model failed its check. The first note then says how."""
    unpaired: bool = False
    """Whether each table has columns that were left out only because nothing in the other pairs with them."""
    note_details: tuple[Note, ...] = ()
    """The kind and values of each of the `notes`."""
    vitals: tuple[Vital, ...] = ()
    drift: tuple[Change, ...] = ()
    """How the fields differ from those that a saved model was fitted on."""

    @property
    def command(self) -> Literal["link", "dedupe"]:
        """The one that made the run."""
        return "link" if self.clusters is None else "dedupe"

    @property
    def expected_matches(self) -> float:
        return self.links - self.expected_false + self.expected_missed

    @property
    def ids(self) -> dict[str, str]:
        """Each side's id column."""
        return {"left": self.left.id, "right": self.right.id}

    @property
    def left_out_by_reason(self) -> dict[str, list[str]]:
        return _keys_by_value(self.left_out)

    def __str__(self) -> str:
        return labelled_lines(self.lines())

    def _repr_html_(self) -> str:
        return page(html_lines(self.lines()))

    def lines(self) -> Iterator[tuple[str, str]]:
        warning = ("Warning", self.notes[0] if self.doubted else "")
        sections = self._inputs(), self._fields(), self._choices(), self._steps(), self._results()
        return chain([warning], *sections)

    def _inputs(self) -> Iterator[tuple[str, str]]:
        if self.clusters is None:
            yield "Left", _input(self.left, self.people.left if self.people else None)
            yield "Right", _input(self.right, self.people.right if self.people else None)
        else:
            yield "Input", _input(self.left)

    def _fields(self) -> Iterator[tuple[str, str]]:
        for number, pairing in enumerate(self.pairings):
            yield "" if number else "Paired", str(pairing) if self.fitted else pairing.with_codes
        fields = (name if how == "category" else f"{name} ({how})" for name, how in self.fields.items())
        yield "Compared", ", ".join(fields)
        by_role = _keys_by_value(self.roles)
        yield "Roles", "; ".join(f"{role.replace('_', ' ')}: {', '.join(names)}" for role, names in by_role.items())
        for number, (name, spellings) in enumerate(self.spellings.items()):
            yield "" if number else "Spellings", f"{name}: {_spellings(spellings)}"
        if self.spellings:
            yield "", "A saved model or script holds these words, and any others that were learned."
        yield "Told apart", "; ".join(LOOKS_LIKE[name] for name in self.lookalikes)
        yield "Left out", "; ".join(f"{', '.join(names)} ({why})" for why, names in self.left_out_by_reason.items())
        if self.suggestions:
            yield (
                "Related",
                f"{'; '.join(map(str, self.suggestions))}. They are not the same thing, so are not compared.",
            )
        if self.unpaired:
            yield "", "If two of those do hold the same thing, pair them in a spec, with `add`."

    def _choices(self) -> Iterator[tuple[str, str]]:
        yield "Search", self._search()
        if self.method == "blake":
            yield "Method", "Blake et al."
        if self.threshold is not None:
            yield "Threshold", f"{self.threshold:g} bits"
        if self.max_fdr is not None:
            yield "Max FDR", f"{100 * self.max_fdr:g}%"

    def _search(self) -> str:
        if self.search_exact:
            has_blocks = any(each.block for each in self.passes)
            return f"as good as comparing every pair{' within the blocks' if has_blocks else ''}"
        outside = sum(note.count for note in self.note_details if note.kind == "over_budget")
        if not outside:
            return "left out the least promising pairs, which probably hold no match"
        return f"about {outside:,} {'match' if outside == 1 else 'matches'} may lie outside the search"

    def _steps(self) -> Iterator[tuple[str, str]]:
        if self.decided:
            taught = ". They changed the model too, so pairs like them follow" if self.taught else ""
            yield "Decisions", counted(self.decided, "link") + taught
        for rank, rule in enumerate(self.rules, 1):
            yield f"Rank {rank}", f"{rule.rule}: {counted(rule.links, 'link')}"
        for number, each in enumerate(self.passes, 1):
            if len(self.passes) > 1 or each.block or self.rules:
                counts = f"{counted(each.candidates, 'candidate')}, {counted(each.links, 'link')}"
                yield f"Pass {number}", f"{each.block or 'no block'}: {counts}"

    def _results(self) -> Iterator[tuple[str, str]]:
        if people := self.people:
            share = f"{people.links / people.left:.1%} of those on the left"
            errors = f"{_about(people.expected_false)} false and {_about(people.expected_missed)} missed"
            yield "People", f"{people.links:,} linked ({share}), with {errors} expected"
            yield "Links", f"{self.links:,}, one for each pair of those people's records"
        elif self.clusters is None:
            yield "Links", f"{self.links:,} ({self.links / self.left.records:.1%} of the left records)"
        else:
            copies = counted(self.left.records - self.clusters, "duplicate record")
            yield "Clusters", f"{self.clusters:,}, with {copies} and {counted(self.links, 'link')} within them"
        false = f"{_about(self.expected_false)} false links (FDR {self.fdr:.2%})"
        missed = f"{_about(self.expected_missed)} missed links (FNR {self.fnr:.2%})"
        yield "Expected", f"{false}, {missed}"
        if self.ambiguous:
            yield "Ambiguous", f"{counted(self.ambiguous, 'left record')}, not linked because a rival is as good"
        for change in self.drift:
            yield "Drift", change.text
        for note in self.notes[1:] if self.doubted else self.notes:
            yield "Note", note


def error_rates(links: int, false: float, missed: float) -> tuple[float, float]:
    """The FDR and the FNR."""
    return false / max(links, 1), missed / max(links - false + missed, 1)


def expected_errors(links: int, false: float, missed: float) -> tuple[int, float, float, float, float]:
    """Links, expected false and missed links, FDR and FNR. Every output quotes these."""
    fdr, fnr = error_rates(links, false, missed)
    return links, round(false, 4), round(missed, 4), round(fdr, 6), round(fnr, 6)


def _input(table: Input, people: int | None = None) -> str:
    of_people = f" of {people:,} people" if people and people < table.records else ""
    our_ids = {ROW: "ids are row numbers (or name a column with --id)", KEY: "ids are source:id"}
    ids = our_ids.get(table.id, f"id column {table.id}")
    return f"{table.name}: {counted(table.records, 'record')}{of_people}, {ids}"


def _spellings(spellings: Mapping[str, str]) -> str:
    exchanged = [f"{variant} = {usual}" for variant, usual in spellings.items() if usual]
    dropped = [variant for variant, usual in spellings.items() if not usual]
    passed_over = f"passed over: {', '.join(dropped)}" if dropped else ""
    return "; ".join(filter(None, [", ".join(exchanged), passed_over]))


def _keys_by_value[Item](mapping: Mapping[str, Item]) -> dict[Item, list[str]]:
    groups: dict[Item, list[str]] = {}
    for key, value in mapping.items():
        groups.setdefault(value, []).append(key)
    return groups


def _about(count: float) -> str:
    return f"{count:,.0f}" if count >= 10 else f"{count:.1f}"
