"""The steps of linking that only make tables. A run and its script share them."""

from collections.abc import Callable
from dataclasses import dataclass

from linkdb.engines import Builder, Table
from linkdb.model.relation import Relation
from linkdb.model.spec import Spec
from linkdb.stages.prepare import Rules
from linkdb.stages.score.scorer import Scorer


def greedy(engine: Builder, ranked: Table, relation: Relation) -> Table:
    """The links that taking the ranked pairs one by one would make."""
    return engine.table("stages/resolve/greedy", ranked=ranked, records=relation.limited_records)


@dataclass(frozen=True)
class Linker:
    engine: Builder
    scorer: Scorer
    spec: Spec
    assign: Callable[[Builder, Table, Relation], Table] = greedy

    @property
    def blocks(self) -> tuple[str | None, ...]:
        """One for each pass."""
        return () if self.spec.method == "deterministic" else self.scorer.data.blocks

    def by_decisions(self, decisions: Table) -> Table:
        return self.engine.table("stages/resolve/decided_matches", decisions=decisions)

    def by_rule(self, settled: Table, rules: Rules, rank: int, decisions: Table) -> Table:
        """The pairs that are settled so far, and those that the rule of this rank adds."""
        return self.engine.table(
            "stages/resolve/rule_links",
            settled=settled,
            rules=rules,
            rule=rules.ranked[rank - 1],
            rank=rank,
            decisions=decisions,
            exclusive=self.scorer.model.relation.is_exclusive,
        )

    def as_links(self, settled: Table) -> Table:
        return self.engine.table("stages/resolve/certain_links", pairs=settled, scorer=self.scorer)

    def free_records(self, links: Table | None) -> tuple[Table, Table]:
        """The left and right records that can still be linked."""
        left, right, people = self.scorer.left, self.scorer.right, self.scorer.data.people
        if links:
            left = self.engine.table(
                "stages/resolve/free", side="left", records=left, links=links, people=people.get("left")
            )
        if links and self.scorer.model.relation.is_exclusive:
            right = self.engine.view(
                "stages/resolve/free", side="right", records=right, links=links, people=people.get("right")
            )
        return left, right

    def candidates(self, scored: Table, number: int | None, earlier: Table | None, links: Table | None) -> Table:
        """All the pairs that have been scored, once the pass of this number has."""
        return self.engine.table(
            "stages/resolve/candidates", scored=scored, number=number, earlier=earlier, links=links
        )

    def unlinked(self, links: Table, candidates: Table) -> Table:
        reasons = self.engine.table(
            "stages/resolve/reasons",
            links=links,
            candidates=candidates,
            exclusive=self.scorer.model.relation.is_exclusive,
            has_passes=bool(self.blocks),
            by_weight=self.spec.threshold is not None,
            has_max_fdr=self.spec.max_fdr is not None,
        )
        return self.engine.view("stages/resolve/unlinked", data=self.scorer.data, reasons=reasons, links=links)

    def by_pass(self, links: Table | None, probabilities: Table, number: int) -> Table:
        """The links so far, and those that the pass of this number adds."""
        engine, rate = self.engine, self.spec.max_fdr
        ranked = engine.table(
            "stages/resolve/ranked",
            probabilities=probabilities,
            data=self.scorer.data,
            by_weight=self.spec.threshold is not None,
            only_likely=rate is None or number < len(self.blocks),
        )
        chosen = self.assign(engine, ranked, self.scorer.model.relation)
        if rate is not None:
            chosen = engine.table(
                "stages/resolve/within_fdr",
                ranked=ranked,
                chosen=chosen,
                probabilities=probabilities,
                links=links,
                rate=rate,
            )
        return engine.table(
            "stages/resolve/links", probabilities=probabilities, chosen=chosen, links=links, number=number
        )
