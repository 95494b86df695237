"""Ways to block, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from linkdb.evaluate.macsim import Settings, best_cutoff, observe, usual_cutoffs
from linkdb.evaluate.macsim.options import parse_key, settings
from linkdb.model.findings import Key
from linkdb.progress import show_progress
from linkdb.runs.results import Results, as_results, of_link, of_records
from linkdb.terminal import text_table

TOLERANCE = 0.005
"""Keys whose accuracy is this near the best are as good, and the cheapest of them is recommended."""


@dataclass(frozen=True, repr=False)
class Blockings:
    keys: tuple[Key, ...]

    @property
    def recommended(self) -> Key:
        return next(key for key in self.keys if key.recommended)

    def __repr__(self) -> str:
        rows = (
            (
                k.key,
                f"{k.blocks:,}",
                f"{k.pairs:,}",
                f"{k.largest_left:,} × {k.largest_right:,}",
                f"{k.lost:,}",
                f"{k.accuracy:.2%}",
            )
            for k in self.keys
        )
        return (
            text_table(("Key", "Blocks", "Pairs", "Largest block", "Links lost", "Accuracy"), rows, range(1, 6))
            + f"\n\nBlock on {self.recommended.key}: it makes the fewest pairs, of the keys within {TOLERANCE:.1%} of"
            " the best accuracy.\nAccuracy is MaCSim's, with the lost links counted. linkdb itself needs no blocks."
        )


def blocks(
    run: Results | str | Path,
    keys: str | Sequence[str | Sequence[str]] = (),
    *,
    simulations: int = 40,
    seed: int = 0,
    progress: bool | None = None,
) -> Blockings:
    """Compare blocking keys by their cost, and by the run's links that they would keep. The default is each field.

    >>> linkdb.blocks("run.duckdb", ["lsoa", "trust", "age+sex"]).recommended.key
    'trust'
    """
    how = settings("fast", simulations, seed)
    run = of_records(of_link(as_results(run), "`blocks`"), "`blocks`")
    if isinstance(keys, str):
        keys = [keys]
    wanted = keys or [field.name for field in run.model.fields]
    rows = []
    with show_progress(progress) as stage:
        for key in [parse_key(run, each) for each in wanted]:
            stage(f"Simulating blocks of {'+'.join(key)}")
            rows.append(_judged(run, key, how))
    least = max(row.accuracy for row in rows) - TOLERANCE
    best = min((row for row in rows if row.accuracy >= least), key=lambda row: row.pairs)
    found = tuple(replace(row, recommended=row is best) for row in sorted(rows, key=lambda row: row.pairs))
    run.record(replace(run.findings, keys=found))
    return Blockings(found)


def _judged(run: Results, key: list[str], how: Settings) -> Key:
    observed, links = observe(run, key), run.summary.links
    pairs = observed.blocks.pairs
    largest_left = largest_right = 0
    if len(pairs):
        largest_right = int(observed.blocks.sizes[pairs.argmax()].sum())
        largest_left = int(pairs.max()) // largest_right
    accuracy = 0.0
    if observed.linked:
        tally = how.tally(observed.fields, observed.blocks, usual_cutoffs(observed.fields))
        accuracy = best_cutoff(tally.rows()).accuracy.mean
    return Key(
        key="+".join(key),
        blocks=len(pairs),
        pairs=int(pairs.sum()),
        largest_left=largest_left,
        largest_right=largest_right,
        lost=links - observed.linked,
        accuracy=round(accuracy * observed.linked / links, 6),
    )
