"""Give the clusters of an update their people's ids, and put them in the stored run."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Table
from linkdb.engines.templates import name, render
from linkdb.model.findings import Findings
from linkdb.model.spec import Value
from linkdb.model.summary import Summary, expected_errors
from linkdb.runs.index.batch import Batch
from linkdb.runs.index.macros import stored_macros
from linkdb.runs.index.neighbourhood import Reclustered
from linkdb.runs.index.people import best_records
from linkdb.runs.index.stored import Index, State, index_rows, is_stacked, memberships, publish_index, publish_state
from linkdb.runs.results import Results
from linkdb.stages.read import describe
from linkdb.stages.write import INDEX_TABLES, TABLES, rewrite_run
from linkdb.stages.write.database import store
from linkdb.stages.write.findings import FINDINGS
from linkdb.stages.write.tables import publish_description, side_by_side
from linkdb.terminal import counted, labelled_lines


class Update(Value, frozen=True, omit_defaults=False):
    """What an update did, and what the run now holds."""

    batch: int
    added: int
    changed: int
    removed: int
    unchanged: int
    left_out: tuple[str, ...]
    new_sources: tuple[str, ...]
    changes: dict[str, int]
    """The rows of each kind that the table `changes` gained."""
    refitted: bool
    summary: Summary

    @property
    def records(self) -> int:
        return self.summary.left.records

    def __repr__(self) -> str:
        records = {"added": self.added, "changed": self.changed, "removed": self.removed, "as before": self.unchanged}
        false, missed = self.summary.expected_false, self.summary.expected_missed
        return labelled_lines(
            [
                ("Batch", str(self.batch)),
                ("Records", ", ".join(f"{count:,} {what}" for what, count in records.items() if count) or "no change"),
                *(("Source", f"{each} is new. To add to an old one, give --source.") for each in self.new_sources),
                ("Left out", ", ".join(self.left_out) + " (not in the run)" * bool(self.left_out)),
                ("People", ", ".join(f"{count:,} {change}" for change, count in self.changes.items()) or "no change"),
                ("Model", "learned again" * self.refitted),
                ("Now", f"{counted(self.records, 'record')} of {self.summary.clusters:,} people"),
                ("Expected", f"{false:,.1f} false links and {missed:,.1f} missed links, in all"),
                *(("Warning", note) for note in self.summary.notes[:1] if self.summary.doubted),
            ]
        )


class _Named(NamedTuple):
    members: Table
    """Each record's id and person."""
    changes: Table


def keep_whole(run: Results, path: Path, index: Index, batch: Batch, before: Table) -> Update:
    """`run` is on all the records, and has labelled its clusters afresh. `before` are the stored memberships."""
    engine, state = run.engine, _after(index.state, batch)
    logged = engine.published("changes") if engine.is_published("changes") else engine.table("runs/index/no_changes")
    named = _name(run, before, memberships(run), batch, logged, state.batch)
    engine.publish("clusters", _clusters(run, named.members, engine.published("left_rows")))
    engine.publish("changes", engine.table("runs/index/both", first=logged, second=named.changes))
    engine.publish("people", best_records(run, run.input_table("left"), named.members))

    fresh = replace(publish_index(run, named.members), batch=state.batch, last_record=state.last_record)
    if not run.summary.fitted:
        fresh = replace(fresh, fitted_records=state.fitted_records, unfitted_records=state.unfitted_records)
    publish_state(run, fresh)
    _forget_findings(run)
    macros = stored_macros(run)
    rewrite_run(engine, path, lambda: store(engine, (*TABLES, *INDEX_TABLES, *FINDINGS), macros), forgets=True)
    return _told(run, run.summary, batch, named, state, run.summary.fitted)


def keep_part(run: Results, index: Index, batch: Batch, part: Reclustered) -> Update:
    engine, state, id = run.engine, _after(index.state, batch), run.summary.left.id
    named = _name(run, part.touched, part.groups, batch, engine.published("changes"), state.batch)
    new_rows = _new_rows(run, batch, part, named)
    summary = _summary(run, batch, part, named.members)
    publish_description(engine, run.spec, run.model, summary, run.plans or ())
    publish_state(run, state)
    _forget_findings(run)

    record = "source || ':' || id" if is_stacked(run) else "id"
    outdated = [
        *((table, name(id), "left_id", batch.gone) for table in ("left_rows", "right_rows")),
        *((table, "left_id", "left_id", part.touched) for table in ("links", "linked", "unlinked", "linkdb_index")),
        *(("candidates", column, "left_id", part.touched) for column in ("left_id", "right_id")),
        ("clusters", record, "left_id", part.touched),
        ("people", "cluster", "cluster", part.touched),
    ]

    def change() -> None:
        for table in ("clusters", "people"):  # an id that is given later need not be a number
            if engine.types(engine.published(table))["cluster"] != "VARCHAR":
                engine.execute(f"alter table saved.main.{table} alter cluster type varchar")
        for table, key, column, rows in outdated:
            engine.execute(render("runs/index/delete", table=table, key=key, column=column, rows=rows))
        for table, rows in new_rows.items():
            engine.execute(f"insert into saved.main.{table} by name from {rows}")
        store(engine, ("linkdb_run", "linkdb_index_state", *FINDINGS))

    rewrite_run(engine, Path(str(run.path)), change, forgets=bool(batch.gone.size))
    return _told(run, summary, batch, named, state, refitted=False)


def _new_rows(run: Results, batch: Batch, part: Reclustered, named: _Named) -> Mapping[str, Table]:
    """Those of each stored table, for the records and people that the update touched."""
    engine, members, id = run.engine, named.members, run.summary.left.id
    rows = describe(engine, "left", run.summary.left.name, engine.view("runs/index/all_rows", batch=batch))
    near = engine.table("runs/index/rows_of", rows=rows.table, members=members, id=id)
    new_pairs = new_records = None
    if scorer := part.scorer:
        new_pairs = engine.view("stages/write/candidates", scorer=scorer, pairs=part.pairs, links=part.pairs)
        new_records = index_rows(run, scorer, members)
    candidates = engine.table(
        "runs/index/candidates", touched=part.touched, gone=batch.gone, new=new_pairs, members=members
    )
    links = engine.table("runs/index/links", candidates=candidates)

    sides = [describe(engine, side, "", near) for side in ("left", "right")]
    both = {"left": sides[0], "right": sides[1], "ids": {"left": id, "right": id}}
    columns = list(side_by_side(sides, engine.columns(links)))
    return {
        "left_rows": batch.rows,
        "right_rows": batch.rows,
        "candidates": candidates,
        "links": links,
        "linked": engine.table("stages/write/linked", data=both, links=links, columns=columns),
        "unlinked": engine.table(
            "runs/index/unlinked", candidates=candidates, members=members, floor=run.summary.floor
        ),
        "clusters": _clusters(run, members, near),
        "people": best_records(run, rows, members),
        "changes": named.changes,
        "linkdb_index": engine.table(
            "runs/index/reindexed", touched=part.touched, gone=batch.gone, new=new_records, members=members
        ),
    }


def _name(run: Results, before: Table, groups: Table, batch: Batch, logged: Table, number: int) -> _Named:
    engine = run.engine
    overlaps = engine.table("runs/index/overlaps", before=before, groups=groups, gone=batch.gone)
    names = engine.table(
        "runs/index/names", overlaps=overlaps, groups=groups, before=before, logged=logged, batch=number
    )
    now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
    changes = engine.table("runs/index/changes", overlaps=overlaps, names=names, before=before, batch=number, now=now)
    return _Named(engine.table("runs/index/named", groups=groups, names=names), changes)


def _clusters(run: Results, members: Table, rows: Table) -> Table:
    return run.engine.table("runs/index/clusters", members=members, rows=rows, is_stacked=is_stacked(run))


def _summary(run: Results, batch: Batch, part: Reclustered, members: Table) -> Summary:
    """The stored figures, with the change in those of the people who were touched."""
    old = run.summary
    before, after = (run.engine.rows("runs/index/sizes", members=each)[0] for each in (part.touched, members))
    links = old.links + after[1] - before[1]
    false = min(max(old.expected_false + part.more_false, 0), links)
    figures = expected_errors(links, false, max(old.expected_missed + part.more_missed, 0))
    table = replace(old.left, records=old.left.records + batch.rows.size - batch.gone.size, sha256=None)
    return replace(
        old,
        **dict(zip(("links", "expected_false", "expected_missed", "fdr", "fnr"), figures, strict=True)),
        clusters=(old.clusters or 0) + after[0] - before[0],
        left=table,
        right=table,
        vitals=(),
    )


def _after(state: State, batch: Batch) -> State:
    return replace(
        state,
        batch=state.batch + 1,
        last_record=batch.last_record,
        unfitted_records=state.unfitted_records + batch.rows.size,
    )


def _forget_findings(run: Results) -> None:
    """They were about the clusters as they stood."""
    run.findings = Findings()
    run.show_findings()


def _told(run: Results, summary: Summary, batch: Batch, named: _Named, state: State, refitted: bool) -> Update:
    changes = dict(run.engine.execute(f"select change, count(*) from {named.changes} group by 1 order by 1"))
    counts = batch.rows.size - batch.changed, batch.changed, batch.removed, batch.unchanged
    return Update(state.batch, *counts, batch.left_out, batch.new_sources, changes, refitted, summary)
