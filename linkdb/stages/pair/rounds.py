"""Pair by name or by guess, fit roughly, test the other columns on the sure links, and go round again."""

import math
from collections.abc import Iterator

import numpy as np

from linkdb.engines import Engine
from linkdb.model.spec import Spec
from linkdb.stages.fit import Rough, rough_fit, start_link
from linkdb.stages.pair.choice import Choice, Paired
from linkdb.stages.pair.columns import Column
from linkdb.stages.pair.guessing import guess_columns, quickened, without_alike
from linkdb.stages.pair.links import Links, is_sparse, shuffled, sure_links, witness_links
from linkdb.stages.pair.namesakes import Namesakes, judge_namesakes
from linkdb.stages.pair.sampling import sample_columns
from linkdb.stages.pair.testing import Linked, propose
from linkdb.stages.pair.words import is_whole
from linkdb.stages.prepare import prepare
from linkdb.stages.prepare.pairing import nothing_to_compare
from linkdb.stages.read import InputTable

MOST_ROUNDS = 8
FEWEST_LINKS, FEW_LINKS = 5, 50
"""Fewer sure links show nothing. If a few show nothing either, the columns of one name may have misled the fit."""
GROWTH = 1.25
"""The columns are tested again if a fit finds this many times the sure links, since the first were a special few."""
SHOWN_GUESSES = 5

# For speed.
GUESS_ROWS = 700, 2_000
CELLS, FEWEST_ROWS, WITNESS_ROWS = 100_000, 1_000, 5_000
"""The values that one test fetches, the sure links that it takes even so, and the witnesses that it takes."""


def pair_tables(engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> Paired:
    if not spec.pairs_columns:
        return Paired(spec)
    return _Rounds(engine, left, right, spec).run()


class _Rounds:
    def __init__(self, engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> None:
        self.engine, self.tables, self.seed = engine, (left, right), spec.seed
        self.by_names = Choice.by_names(engine, left, right, spec)
        self.by_headers = self.by_names
        """What stands if no sure links are found."""
        self.guesses: Choice | None = None
        self.rough: Rough | None = None
        """The last fit."""

    def run(self) -> Paired:
        attempts = self._attempts()
        choice = next(attempts)
        for _ in range(MOST_ROUNDS):
            if choice.is_empty:
                break
            data = prepare(self.engine, *self.tables, choice.spec)
            self.rough = rough = rough_fit(self.engine, start_link(self.engine, data, choice.spec), choice.spec)
            # A rough fit on wrong guesses takes a few chance pairs for sure links, which then bear the guesses out.
            is_doubtful = self.guesses is not None and is_sparse(rough)
            if is_doubtful:
                rough.fitter.later_cycles(rough.scorer.model)
            revised = (
                self._revised(choice, rough)
                or next((each for each in attempts if each.spec != choice.spec), None)
                or self.by_headers
            )
            if revised.spec == choice.spec:
                return revised.paired(None if is_doubtful else rough)
            choice = revised
        if choice.is_empty:
            guesses = self.guesses.pairings[:SHOWN_GUESSES] if self.guesses else ()
            raise nothing_to_compare(*self.tables, [pairing.wording for pairing in guesses])
        return choice.paired(None)

    def _attempts(self) -> Iterator[Choice]:
        """The choices to try in turn, until one gives sure links."""
        if self.by_names.has_mostly_namesakes:
            yield self.by_names
        left, right = without_alike(*self.engine.each(self._sample, self.tables), self.by_names.namesakes)
        tried, by_headers = guess_columns(left, right)
        self.guesses, self.by_headers = self.by_names.with_proposals(tried), self.by_names.with_proposals(by_headers)
        yield self.by_names.with_proposals(quickened(tried))
        if any(is_whole(each.left) or is_whole(each.right) for each in tried):
            yield self.guesses
        if left and right and self.rough and len(links := witness_links(self.engine, self.rough)) >= FEWEST_LINKS:
            if (tested := self._tested(self.rough, links)).pairings:
                yield tested

    def _revised(self, choice: Choice, rough: Rough) -> Choice | None:
        """In the light of the fit's sure links. None if they show too little."""
        links = sure_links(rough)
        if len(links) < FEWEST_LINKS:
            return None
        if len(links) < GROWTH * choice.links:
            return choice
        tested = self._tested(rough, links)
        return tested if tested.pairings or len(links) >= FEW_LINKS else None

    def _sample(self, table: InputTable) -> list[Column]:
        """Rows that are spread evenly over the table."""
        names = self.by_names.open_columns(table.side, self.by_names.given)
        size = np.clip(CELLS / 2 / max(len(names), 1), *GUESS_ROWS)
        rows = np.arange(1, table.rows + 1, math.ceil(table.rows / size))
        return sample_columns(self.engine, table, names, np.random.default_rng(0).permutation(rows))

    def _tested(self, rough: Rough, links: Links) -> Choice:
        namesakes = judge_namesakes(rough, self.by_names.namesakes) if links.are_sure else Namesakes([], [], [])
        settled = [*namesakes.settled, *self.by_names.given]
        wanted = self.by_names.to_test(settled, rough.start.data.fields)
        tested_on = len(links) if links.are_sure else 0
        if not all(wanted.values()):
            return self.by_names.with_proposals([], tested_on)

        most = max(CELLS // sum(map(len, wanted.values())), FEWEST_ROWS) if links.are_sure else WITNESS_ROWS
        some = shuffled(self.engine, rough, links, most, self.seed)
        left, right = self.engine.each(
            lambda table: sample_columns(self.engine, table, wanted[table.side], getattr(some, table.side)), self.tables
        )
        proposals, suggestions = propose(Linked(left, right, settled, namesakes.working, links.are_sure))
        tested = self.by_names.with_proposals(proposals, tested_on, suggestions)
        if not tested.pairings:
            return tested
        self.by_names = self.by_names.without(namesakes.idle)  # as the fit would, but only by starting once more
        return tested.without(namesakes.idle)
