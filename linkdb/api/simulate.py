"""MaCSim on a run, beside the other estimates of its errors."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from linkdb.api.run import Run, as_run
from linkdb.api.simulated import Simulated
from linkdb.errors import InputError
from linkdb.evaluate.estimators import check_targets, estimate_errors
from linkdb.evaluate.macsim import Sampler, Settings, best_cutoff, observe, usual_cutoffs
from linkdb.evaluate.macsim.options import parse_cutoffs, parse_key, settings
from linkdb.evaluate.validate.coverage import coverage_of
from linkdb.model.findings import Simulation
from linkdb.progress import show_progress
from linkdb.runs.results import of_link, of_records
from linkdb.stages.read import Source
from linkdb.stages.score.weights import Floats
from linkdb.stages.write import input_files


def simulate(
    run: Run | str | Path,
    *,
    block: str | Sequence[str] | None = None,
    simulations: int = 1000,
    cutoffs: str | Sequence[float] | None = None,
    sampler: Sampler = "fast",
    seed: int = 0,
    mu: float | None = None,
    lambda_: float | None = None,
    labels: Source | Run | None = None,
    progress: bool | None = None,
) -> Simulated:
    """Estimate a run's errors by MaCSim and the other methods. The run keeps the result.

    >>> result = linkdb.simulate("run.duckdb", block="trust", simulations=20)
    >>> [row.estimator for row in result.estimates.rows]
    ['Model', 'Check', 'SimRate', 'Belin-Rubin', 'MaCSim']
    """
    how = settings(sampler, simulations, seed)
    tried = None if cutoffs is None else parse_cutoffs(cutoffs)
    check_targets(mu, lambda_)
    run = of_records(of_link(as_run(run), "`simulate`"), "`simulate`")
    key = [] if block is None else parse_key(run, block)
    sample = None if isinstance(labels, Run) else True
    labelled = None if labels is None else coverage_of(run, labels, sample, encoding=None).records
    with show_progress(progress) as stage:
        simulation, relinked = _macsim(run, key, how, tried, stage)
        stage("Making the other estimates")
        estimates = estimate_errors(run, simulation.recommended, mu=mu, lambda_=lambda_, labels=labelled, seed=seed)
    relinks = run.engine.table("evaluate/macsim/relinks", data=run.scorer().data, relinked=run.engine.put(**relinked))
    run.engine.publish("relinks", relinks)
    run.record(replace(run.findings, simulation=simulation, estimates=estimates))
    return Simulated(simulation, estimates, run, [*run.inputs, *input_files(labels)])


def _macsim(
    run: Run, key: list[str], how: Settings, cutoffs: Floats | None, stage: Callable[[str], None]
) -> tuple[Simulation, dict[str, Floats]]:
    stage("Counting agreements")
    seen = observe(run, key)
    if not seen.linked:
        raise InputError(f"No link has both records in one block of {'+'.join(key)}. Choose another --block.")
    fields, blocks, linked = seen.fields, seen.blocks, seen.blocks.partner >= 0
    cutoffs = usual_cutoffs(fields) if cutoffs is None else cutoffs
    tally = how.tally(fields, blocks, cutoffs, lambda done: stage(f"Simulating, {done:.0%}"))
    rows, typical = tally.rows(), blocks.typical()
    best = best_cutoff(rows)
    simulation = Simulation(
        block="+".join(key) or None,
        sampler=how.sampler,
        simulations=how.simulations,
        seed=how.seed,
        blocks=len(blocks.sizes),
        linked=seen.linked,
        unlinked=len(linked) - seen.linked,
        outside=run.summary.links - seen.linked,
        fields=seen.chances,
        cutoffs=rows,
        recommended=best,
        sizes=tuple(how.by_size(fields, typical, best.cutoff)),
        sizes_right_records=int(typical.sizes.sum()),
    )
    return simulation, {
        "left_record": seen.records[linked].astype(np.float64),
        "share": tally.relinked(best.cutoff)[linked],
    }
