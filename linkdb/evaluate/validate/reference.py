"""Read a reference linkage, of pairs or of clusters, and judge whether it is a sample."""

import os
from pathlib import Path
from typing import TypeGuard

import duckdb

from linkdb.engines.templates import render
from linkdb.errors import InputError, cause
from linkdb.model.spec import ROW
from linkdb.model.summary import Summary
from linkdb.runs.results import Results, as_results
from linkdb.stages.read import InputTable, Source, read

UNLISTED_SHARE, UNLISTED_TIMES = 0.05, 3
"""A reference looks partial if it omits over this share of the run's links, and more than false links would explain.

Those explain this many times the number expected, but never over half of the links.
"""


def reference_name(reference: Source | Results) -> str:
    """The same for every way of writing one file's path."""
    if isinstance(reference, Results) and not reference.path:
        return f"the {reference.summary.method} run"
    given = reference.path if isinstance(reference, Results) else reference
    if not isinstance(given, str | os.PathLike):
        return "the reference table"
    path = Path(given).expanduser().resolve()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _is_run(reference: object) -> TypeGuard[Results | str | Path]:
    if isinstance(reference, str | Path):
        return Path(reference).suffix.lower() == ".duckdb"
    return isinstance(reference, Results)


def read_reference(run: Results, reference: Source | Results, encoding: str | None) -> InputTable:
    """A file, a table or another run, as a table in this run's engine."""
    name = reference_name(reference)
    if _is_run(reference):
        other = as_results(reference)
        ours, theirs = run.summary.command, other.summary.command
        if ours != theirs:
            raise InputError(f"{name} is a run of `{theirs}`, so it cannot judge one of `{ours}`. Give one of those.")
        _check_same_ids(run.summary, other.summary, name)
        pairs = render("evaluate/validate/run_pairs", id=other.summary.left.id)
        reference = other.engine.connection.sql(pairs) if ours == "link" else other.clusters
    if not isinstance(reference, duckdb.DuckDBPyRelation):
        return read(run.engine, reference, "reference", encoding)
    # The relation may be on the run's own connection, which cannot stream it and store it at once.
    try:
        with run.engine.scratch(".parquet") as copy:
            reference.project("cast(columns(*) as varchar)").write_parquet(str(copy))
            return read(run.engine, copy, "reference")
    except duckdb.Error as error:
        raise InputError(f"{name} cannot be read: {cause(error)}. Mend its query.") from None
    except InputError as error:
        raise InputError(str(error).replace(str(copy), name)) from None


def _check_same_ids(run: Summary, other: Summary, name: str) -> None:
    """Row numbers look like any other ids, but name the same records only in the same table."""
    for side, ours, theirs in (("left", run.left, other.left), ("right", run.right, other.right)):
        changed = ours.records != theirs.records or (ours.sha256 and theirs.sha256 and ours.sha256 != theirs.sha256)
        if ROW in (ours.id, theirs.id) and (ours.id != theirs.id or changed):
            fault = f"row numbers stand for {side} ids, and the two runs do not number the same rows"
            raise InputError(f"{name}: {fault}. Make both runs with the same --id.")


def is_sample(
    summary: Summary, reference: Source | Results, listed: int, partnerless: int, unlisted_links: int
) -> bool:
    """A reference that troubles to list records with no partner has not checked those that it leaves out."""
    if partnerless or _is_run(reference):  # a run lists all the records that it saw
        return True
    explained = min(UNLISTED_TIMES * (summary.expected_false + 1), summary.links / 2)
    if unlisted_links > max(UNLISTED_SHARE * summary.links, explained):
        records, linked = (
            ("records", "of the run's links") if summary.clusters else ("left records", "that the run links")
        )
        raise InputError(
            f"{reference_name(reference)} lists {listed:,} {records} and omits {unlisted_links:,} {linked}, so it may"
            " be a sample. Give --sample to count only those listed, or --no-sample if the rest have no partner."
        )
    return False


def more_like_it(count: int) -> str:
    return f" (and {count - 1:,} more like it)" if count > 1 else ""
