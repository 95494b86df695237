"""The stages of `dedupe --model`, written down for any table like the run's."""

import dataclasses
from typing import Any

from linkdb.engines import Table
from linkdb.engines.script import Script
from linkdb.engines.templates import Sql
from linkdb.errors import InputError
from linkdb.model.model import BIT, LEAST_MATCHES
from linkdb.model.spec import KEY
from linkdb.runs.results import Results
from linkdb.runs.script.reading import Reader
from linkdb.runs.script.searching import caveat, in_general, pairs_of, searched
from linkdb.stages.cluster.counting import PAIRS_PER_COPY, Copies, on_both_sides, once_each
from linkdb.stages.cluster.merging import Merging, duplicate_search
from linkdb.stages.cluster.regrouping import Places
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.search import NEGLIGIBLE_ODDS, Joins

SIZES = ("prior", "floor", "even_odds", "copy_floor")
ROUNDS = 12
"""Of merging. A cluster can double in each, and the script stops if they are not enough."""


def write_duplicates(script: Script, run: Results) -> tuple[PreparedTables, Table, bool]:
    """From the table `left_input` to `clusters`. Returns the records, their links, and whether the search is exact."""
    _refuse(run)
    model, found = run.model, run.scorer().data
    with run.engine.working():
        copies = Copies.for_model(run.engine, found, run.spec, model)
        strong_keys = copies.search(run.engine, copies.scorer(run.engine, found)).strong_plan(PAIRS_PER_COPY)
        plan = duplicate_search(run.engine, run.scorer(), run.spec).everything().plan
    reader = Reader(script, run.engine, found, None, plain=False, entities={})

    script.heading = "Take the records"
    reader.take_records()
    limits: dict[str, Any] = {"least": LEAST_MATCHES, "negligible": NEGLIGIBLE_ODDS}
    sizes = script.table("runs/script/dedupe_sizes", rows=reader.rows["left"], model=model, **limits)
    prior, floor, even_odds, copy_floor = (Sql(f"(select {each} from {sizes})") for each in SIZES)

    script.heading = "Read each field, as integers"
    data, labels = reader.fields(model)
    data = on_both_sides(script, in_general(data, model, labels), run.spec)

    script.heading = "Find the plain copies, so that values can be counted on one record for each person"
    rough = copies.scorer(script, data)
    joins = Joins(script, rough, rough.left, rough.right, once_each(data))
    pairs = joins.gathered(pairs_of(joins, joins.eligible(copy_floor), strong_keys, found) if strong_keys else [])
    data = dataclasses.replace(data, counted=copies.counted(script, data, rough, copies.among(script, rough, pairs)))

    script.heading = "Count the values: agreeing on a rare one weighs more"
    scorer = count_values(script, data, model)

    script.heading = "Search and score" + caveat(plan.main)
    joins = Joins(script, scorer, scorer.left, scorer.right, once_each(data))
    joins = dataclasses.replace(joins, even_odds=even_odds if model.lookalikes else None)
    scored = probabilities(script, searched(joins, plan, floor, found, near_best=False), model, prior)
    candidates = script.table("stages/cluster/candidates", scored=scored, decisions=None)

    script.heading = "Merge the records into clusters, in rounds"
    merging = Merging.start(script, Places(data.left_records, data.right_records), candidates, floor)
    for _ in range(ROUNDS):
        merging = merging.after(script, merging.moves(script))
    script.table("runs/script/round_check", moves=merging.moves(script))
    members = merging.members
    links = script.table("stages/cluster/links", candidates=candidates, members=members)

    script.heading = "The results"
    in_bits = Sql(f"{floor} / {BIT}")
    script.results = {
        "linkdb_summary": script.table("runs/script/dedupe_summary", members=members, ties=merging.ties),
        "unlinked": script.table(
            "stages/cluster/unlinked", data=data, candidates=candidates, members=members, floor=in_bits
        ),
        "clusters": script.table("stages/cluster/clusters", data=data, members=members, is_stacked=False),
    }
    return data, links, not plan.main or plan.main.exact


def _refuse(run: Results) -> None:
    """What the user knows regroups the clusters in Python."""
    spec = run.spec
    beyond = {
        "several inputs": run.summary.left.id == KEY,
        "decisions": run.engine.public("decisions").size,
        "`rules` or an `entity`": spec.rules or spec.entity,
        "`exclusive` fields": any(field.exclusive for field in run.model.fields),
        "--max-fdr": spec.max_fdr is not None,
    }
    for what in (what for what, has in beyond.items() if has):
        raise InputError(
            f"This run of `dedupe` has {what}, which its script cannot. Run `dedupe --model` on one table without."
        )
