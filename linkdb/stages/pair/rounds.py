"""Pair by name or by guess, fit roughly, test the other columns on the sure links, and go round again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import AGREE
from linkdb.model.pairings import Pairing, Suggestion
from linkdb.model.spec import ROW, Spec
from linkdb.stages.fit import Rough, rough_fit, start_link
from linkdb.stages.fit.idle import is_idle
from linkdb.stages.pair.choice import Choice, Paired
from linkdb.stages.pair.guessing import guess_columns
from linkdb.stages.pair.links import FEWEST, Links, shuffled, sure_links, witness_links
from linkdb.stages.pair.proposals import LEAST_KAPPA
from linkdb.stages.pair.sampling import sample_columns
from linkdb.stages.pair.testing import Linked, Names, test_columns
from linkdb.stages.prepare import prepare
from linkdb.stages.prepare.pairing import nothing_to_compare
from linkdb.stages.read import InputTable
from linkdb.stages.score.patterns import mass_by_level

MOST_ROUNDS = 5
ENOUGH_LINKS = 300
"""What so many sure links have shown is not tested again."""
SHOWN_GUESSES = 5

# For speed.
GUESS_ROWS = 2_000
CELLS, FEWEST_ROWS = 120_000, 1_000
"""The values that one test fetches, and the links that it takes even so."""


def pair_tables(engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> Paired:
    if spec.fields or spec.pairing == "names":
        return Paired(spec)
    return _Rounds(engine, left, right, spec).run()


class _Rounds:
    def __init__(self, engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> None:
        self.engine, self.left, self.right, self.spec = engine, left, right, spec
        self.first = Choice.by_names(engine, left, right, spec)
        self.guesses: Choice | None = None
        self.by_headers = self.first
        self.tried_witnesses = False

    def run(self) -> Paired:
        choice = self.first if self.first.has_mostly_namesakes else self._guessed()
        for _ in range(MOST_ROUNDS):
            if choice.is_empty:
                break
            spec = choice.spec
            data = prepare(self.engine, self.left, self.right, spec)
            rough = rough_fit(self.engine, start_link(self.engine, data, spec), spec)
            revised = self._revised(choice, rough)
            if revised.spec == spec:
                return revised.paired(rough)
            choice = revised
        if choice.is_empty:
            guesses = self.guesses.pairings[:SHOWN_GUESSES] if self.guesses else ()
            raise nothing_to_compare(self.left, self.right, [pairing.wording for pairing in guesses])
        return choice.paired(None)

    def _revised(self, choice: Choice, rough: Rough) -> Choice:
        links = sure_links(rough)
        if len(links) >= FEWEST:
            return choice if choice.links >= min(ENOUGH_LINKS, len(links) / 2) else self._tested(choice, rough, links)
        if choice.links:
            return choice
        if self.guesses is None and (guessed := self._guessed()).spec != choice.spec:
            return guessed
        if not self.tried_witnesses:
            self.tried_witnesses = True
            links = witness_links(self.engine, rough)
            if len(links) >= FEWEST and (tested := self._tested(choice, rough, links)).pairings:
                return tested
        return self.by_headers

    def _guessed(self) -> Choice:
        """From rows that are spread evenly over each table."""
        samples = []
        for table in (self.left, self.right):
            rows = np.arange(1, table.rows + 1, math.ceil(table.rows / GUESS_ROWS))
            names = self.first.unpaired(table.side) if all(map(self.first.unpaired, ("left", "right"))) else []
            samples.append(sample_columns(self.engine, table, names, np.random.default_rng(0).permutation(rows)))
        tried, by_headers = guess_columns(*samples)
        self.guesses, self.by_headers = self.first.with_proposals(tried), self.first.with_proposals(by_headers)
        return self.guesses

    def _tested(self, choice: Choice, rough: Rough, links: Links) -> Choice:
        settled, working, idle = _judged(self.first, rough) if links.are_sure else ([], [], [])
        settled += self.first.given
        wanted = {side: self._wanted(side, settled, rough) for side in ("left", "right")}
        if not all(wanted.values()):
            return self.first.with_proposals([], len(links), idle=idle)
        most = max(CELLS // sum(map(len, wanted.values())), FEWEST_ROWS) * (1 if links.are_sure else 5)
        some = shuffled(self.engine, rough, links, most, self.spec.seed)
        left, right = self.engine.each(
            lambda table: sample_columns(self.engine, table, wanted[table.side], getattr(some, table.side)),
            [self.left, self.right],
        )
        proposals, suggestions = test_columns(Linked(left, right, settled, working, links.are_sure))
        return self.first.with_proposals(proposals, len(links) * links.are_sure, suggestions, idle)

    def _wanted(self, side: str, settled: Sequence[Names], rough: Rough) -> list[str]:
        """The open columns. Of the others, a text may be a part or have a previous value, and a date may be an age's."""
        place = side == "right"
        done = {names[place] for names in settled}
        open_anywhere = any(set(self.first.columns[own]) - {names[own == "right"] for names in settled} for own in self.first.columns)
        useful = {getattr(field, side) for field in rough.start.data.fields if field.kind in ("text", "date") or field.role in ("place", "contact")}
        return [name for name in self.first.columns[side] if name not in done or (open_anywhere and name in useful)]


def _judged(first: Choice, rough: Rough) -> tuple[list[Names], list[Names], list[Names]]:
    """The columns of one name: those that mostly agree, those that say something, and those to drop."""
    settled, working, idle = [], [], []
    data, counts = rough.start.data, rough.counts
    for i, (own, profile) in enumerate(zip(rough.scorer.model.fields, data.profiles, strict=True)):
        names = own.left, own.right
        if names not in first.namesakes:
            continue
        seen = mass_by_level(own, counts.patterns[:, i], counts.matches)
        kappa = (seen[AGREE] / max(seen.sum(), 1e-9) - profile.u) / max(1 - profile.u, 1e-9)
        if kappa >= LEAST_KAPPA:
            settled.append(names)
        elif is_idle(counts.patterns[:, i], counts.matches, own, profile):
            idle += [names] * (profile.caution == "little_overlap")  # a fit would keep it, to warn of its codes
        elif own.alike or own.bands or kappa > LEAST_KAPPA / 2:
            working.append(names)
    settled += [names for names in first.namesakes if data.left_out.get(names[0], "").startswith("built from")]
    return settled, working, idle
