"""Pair by name or by guess, fit roughly, test the other columns on the sure links, and go round again."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.spec import Spec
from linkdb.stages.fit import Rough, rough_fit, start_link
from linkdb.stages.fit.repeats import repeating_sides, without_copies
from linkdb.stages.pair.choice import Choice, Paired
from linkdb.stages.pair.columns import Column
from linkdb.stages.pair.guessing import guess_columns, quickened, without_alike
from linkdb.stages.pair.links import Links, is_sparse, shuffled, sure_links, witness_links
from linkdb.stages.pair.namesakes import Namesakes, judge_namesakes
from linkdb.stages.pair.proposals import Names, Proposal, one_each
from linkdb.stages.pair.sampling import sample_columns
from linkdb.stages.pair.testing import Linked, propose
from linkdb.stages.pair.words import is_whole
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.prepare.fields import encode, source_sql
from linkdb.stages.prepare.pairing import NothingToCompare
from linkdb.stages.read import InputTable

MOST_ROUNDS = 4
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
    """Try one start after another, until one of them leads to sure links."""
    if not spec.pairs_columns:
        return Paired(spec)
    rounds, by_names = _Rounds(engine, (left, right), spec.seed), Choice.by_names(engine, left, right, spec)
    if by_names.has_mostly_namesakes and (paired := rounds.settle(by_names)):
        return paired

    ours, theirs = without_alike(*rounds.samples(by_names), by_names.namesakes)
    guesses, by_headers = guess_columns(ours, theirs)
    starts = [quickened(guesses), *[guesses] * any(is_whole(each.left) or is_whole(each.right) for each in guesses)]
    for start in starts:
        if paired := rounds.settle(by_names.proposing(start), by_headers):
            return paired
    if (
        (ours or theirs)
        and (witnessed := rounds.by_witnesses(by_names))
        and (paired := rounds.settle(witnessed, by_headers))
    ):
        return paired

    choice = rounds.computable(by_names.proposing(by_headers))
    if choice.is_empty:
        raise NothingToCompare(left, right, [guess.wording for guess in guesses[:SHOWN_GUESSES]])
    return choice.paired(rounds.fitted(choice))


class _Rounds:
    def __init__(self, engine: Engine, tables: tuple[InputTable, InputTable], seed: int) -> None:
        self.engine, self.tables, self.seed = engine, tables, seed
        self.rough: Rough | None = None
        self.rough_spec: Spec | None = None
        """The last fit, and the spec that a run could go on with from there."""

    def settle(self, choice: Choice, by_headers: Sequence[Proposal] = ()) -> Paired | None:
        """Revise the choice until it stands. None if it gives too few sure links."""
        if choice.is_empty or choice.spec == self.rough_spec:
            return None
        for _ in range(MOST_ROUNDS):
            choice = self._fit(choice)
            links = sure_links(self.rough) if self.rough and not choice.is_empty else None
            if not self.rough or links is None or len(links) < FEWEST_LINKS:
                return choice.paired(self.fitted(choice)) if choice.links >= FEW_LINKS else None
            revised = choice if len(links) < GROWTH * choice.links else self._tested(choice, self.rough, links)
            if revised is None or (len(links) < FEW_LINKS and not revised.pairings):
                return None
            if len(links) < FEW_LINKS:  # too few to show that the headers are wrong
                taken = {use for proposal in revised.proposals for use in proposal.uses}
                revised = replace(revised, proposals=[*revised.proposals, *one_each(by_headers, taken)])
            if revised.spec == choice.spec:
                return revised.paired(self.fitted(revised))
            choice = revised
        return self.computable(choice).paired(None)

    def by_witnesses(self, choice: Choice) -> Choice | None:
        if not self.rough or len(links := witness_links(self.engine, self.rough)) < FEWEST_LINKS:
            return None
        tested = self._tested(choice, self.rough, links)
        return tested if tested and tested.pairings else None

    def fitted(self, choice: Choice) -> Rough | None:
        return self.rough if choice.spec == self.rough_spec else None

    def samples(self, choice: Choice) -> tuple[list[Column], list[Column]]:
        """Rows that are spread evenly over each table."""

        def sample(table: InputTable) -> list[Column]:
            names = choice.open_columns(table.side, choice.given)
            size = np.clip(CELLS / 2 / max(len(names), 1), *GUESS_ROWS)
            rows = np.arange(1, table.rows + 1, math.ceil(table.rows / size))
            return sample_columns(self.engine, table, names, np.random.default_rng(0).permutation(rows))

        left, right = self.engine.each(sample, self.tables)
        return left, right

    def computable(self, choice: Choice) -> Choice:
        """Without the pairings that fail on some value that no sample showed. The user did not ask for those."""
        refused = dict(choice.refused)
        for proposal, pairing in zip(choice.taken, choice.pairings, strict=True):
            field_spec = choice.asked.with_spelling(pairing.spec)
            try:
                encode(
                    self.engine,
                    pairing.field,
                    field_spec,
                    source_sql(self.engine, self.tables, pairing.field, field_spec),
                )
            except InputError as error:
                refused[proposal] = f"could not be paired: {error}"
        return replace(choice, refused=refused)

    def _fit(self, choice: Choice) -> Choice:
        """Returns the choice as it was fitted."""
        self.rough = self.rough_spec = None
        with suppress(InputError):
            self._fit_on(prepare(self.engine, *self.tables, choice.spec), choice.spec, choice)
            return choice
        if not (choice := self.computable(choice)).is_empty:
            self._fit_on(prepare(self.engine, *self.tables, choice.bare_spec), choice.bare_spec, choice)
        return choice

    def _fit_on(self, data: PreparedTables, spec: Spec, choice: Choice) -> None:
        start = start_link(self.engine, data, spec)
        if spec.relation != "one-to-one" and (repeats := repeating_sides(self.engine, start)):
            start, spec_to_reuse = start_link(self.engine, without_copies(self.engine, data, repeats), spec), None
        else:
            spec_to_reuse = spec
        self.rough, self.rough_spec = rough_fit(self.engine, start, spec), spec_to_reuse
        # A rough fit on wrong guesses takes a few chance pairs for sure links, which then bear the guesses out.
        if choice.pairings and is_sparse(self.rough):
            self.rough.fitter.later_cycles(self.rough.scorer.model)
            self.rough_spec = None

    def _tested(self, choice: Choice, rough: Rough, links: Links) -> Choice | None:
        """None if the links rest on one guess, and any two tables would share some of its values."""
        as_they_stand = [names for names in choice.namesakes if names not in choice.replaced]
        namesakes = (
            judge_namesakes(rough, as_they_stand, choice.has_other_columns) if links.are_sure else Namesakes([], [], [])
        )
        choice = replace(choice, idle=tuple(dict.fromkeys((*choice.idle, *namesakes.idle))))
        settled = [*namesakes.settled, *choice.given]
        wanted = choice.to_test(settled, rough.start.data.fields)
        tested_on = len(links) if links.are_sure else 0
        if not all(wanted.values()):
            return choice.proposing([], tested_on)

        most = max(CELLS // sum(map(len, wanted.values())), FEWEST_ROWS) if links.are_sure else WITNESS_ROWS
        some = shuffled(self.engine, rough, links, most, self.seed)
        left, right = self.engine.each(
            lambda table: sample_columns(self.engine, table, wanted[table.side], getattr(some, table.side)), self.tables
        )
        proposals, suggestions = propose(Linked(left, right, settled, namesakes.working, links.are_sure))
        is_one_guess = len(proposals) == 1 and not (settled or namesakes.working)
        if is_one_guess and proposals[0].left.is_dense and proposals[0].right.is_dense:
            return None
        if not links.are_sure:  # a fit starts better without the columns of one name that showed nothing
            agreeing = {Names(each.left.label, each.right.label) for each in proposals}
            choice = replace(choice, idle=tuple(names for names in choice.namesakes if names not in agreeing))
        return choice.proposing(proposals, tested_on, suggestions)
