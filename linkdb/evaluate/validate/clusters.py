"""A run of `dedupe` against true clusters."""

from msgspec.structs import asdict

from linkdb.engines import Table
from linkdb.errors import InputError
from linkdb.evaluate.validate.reference import is_sample, more_like_it, read_reference
from linkdb.model.findings import ClusterValidation
from linkdb.model.spec import KEY, ROW
from linkdb.runs.results import Results
from linkdb.stages.prepare.tables import id_table
from linkdb.stages.read import InputTable, Source
from linkdb.terminal import figure, paragraphs, text_table, wrapped

ENTITIES = ("cluster", "entity", "cluster_id", "entity_id")


class ClusterResult(ClusterValidation, frozen=True):
    """The stored counts, and rates over pairs. A cluster's pairs are not independent, so there are no intervals."""

    precision: float | None
    recall: float | None
    f1: float | None
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        pairs = {
            "True: together in both": self.true_pairs,
            "False: together in the run alone": self.false_pairs,
            "Missed: together in the reference alone": self.missed_pairs,
        }
        rates = {"Precision": self.precision, "Recall": self.recall, "F1": self.f1}
        clusters = {
            "Recovered exactly": self.recovered,
            "Split": self.split,
            "Merged with another": self.merged,
            "Both split and merged": self.split_and_merged,
        }
        return paragraphs(
            text_table((f"Against {self.reference}", "Pairs"), [(k, f"{n:,}") for k, n in pairs.items()]),
            text_table(("Measure", "Over pairs"), [(k, figure(rate, ".2%")) for k, rate in rates.items()]),
            text_table(("The reference's clusters", "Clusters"), [(k, f"{n:,}") for k, n in clusters.items()]),
            *map(wrapped, self.notes),
        )


def compare_clusters(
    run: Results, reference: Source | Results, name: str, sample: bool | None, encoding: str | None
) -> tuple[ClusterValidation, ClusterResult]:
    """What to keep in the run, and what to give the caller."""
    engine, records = run.engine, run.summary.left.records
    given, matched = _matched(run, read_reference(run, reference, encoding), name)
    ids = id_table(engine, "left", engine.public("left_rows"), run.summary.left.id)
    several = run.summary.left.id == KEY
    entities = engine.table("evaluate/validate/entities", given=given, matched=matched, ids=ids, several=several)
    (listing,) = engine.rows("evaluate/validate/entity_listing", records=entities)
    listed, alone, unlisted_links, conflicts, example = listing
    if conflicts:
        raise InputError(
            f"{name}: the id {example} is in two clusters{more_like_it(conflicts)}. Keep one row for each record."
        )
    if sample is None:
        sample = is_sample(run.summary, reference, listed, alone, unlisted_links)
    sample = sample and listed < records
    counts = engine.rows("evaluate/validate/cluster_agreement", records=entities, sample=sample)[0]
    found = ClusterValidation(name, sample, *counts)
    true, false, missed = found.true_pairs, found.false_pairs, found.missed_pairs
    return found, ClusterResult(
        **asdict(found),
        precision=_share(true, false),
        recall=_share(true, missed),
        f1=_share(2 * true, false + missed),
        notes=_notes(sample, records - listed),
    )


def _share(part: int, rest: int) -> float | None:
    return part / (part + rest) if part + rest else None


def _matched(run: Results, table: InputTable, name: str) -> tuple[Table, Table]:
    """The reference's rows, and the record that each of them names."""
    engine, ours = run.engine, run.summary.left
    id, entity, source = _columns(table, ours.id, name)
    given = engine.table("evaluate/validate/given_clusters", rows=table.table, id=id, entity=entity, source=source)
    # With several tables and no source column, ids are source:id, or else each table's own.
    id_columns = (KEY, "linkdb_id") if ours.id == KEY and not source else (ours.id,)
    for column in id_columns:
        matched = engine.table("evaluate/validate/matched", given=given, side="left", id=column, by_person=False)
        unknown, row, example = engine.rows("evaluate/validate/unknown", matched=matched, side="left")[0]
        if unknown < matched.size:
            break
    if unknown and example is None:
        raise InputError(
            f"{name}: row {row} names no record{more_like_it(unknown)}. Give each row an id, or remove it."
        )
    if unknown:
        ids = {ROW: "row number", KEY: "source:id"}.get(ours.id, ours.id)
        fault = f"{example!r} in row {row} is not the {ids} of a record in {ours.name}{more_like_it(unknown)}"
        raise InputError(f"{name}: {fault}. Check that it is about these records.")
    if rows := engine.rows("evaluate/validate/shared_ids", matched=matched):
        shared = rows[0][0]
        raise InputError(f"{name}: several of {ours.name} have the id {shared}. Add a column `source` to say which.")
    return given, matched


def _columns(table: InputTable, own_id: str, name: str) -> tuple[str, str, str | None]:
    """Those of the id, the entity and the source. A column with no known name is taken only if there is no choice."""
    if table.column("left_id") and table.column("right_id"):
        raise InputError(f"{name} holds pairs, and a run of `dedupe` needs clusters. Give the columns id and cluster.")
    id = table.column(own_id) or table.column("id")
    entity = next((column for column in map(table.column, ENTITIES) if column not in (None, id)), None)
    source = table.column("source")
    rest = [column for column in table.types if column not in (id, entity, source)]
    missing = [wanted for wanted, column in (("id", id), ("cluster", entity)) if not column]
    if missing and len(rest) != len(missing):
        raise table.no_column(missing[0], "Give the columns id and cluster, and source if there are several tables.")
    return id or rest[0], entity or rest[-1], source if own_id == KEY else None


def _notes(sample: bool, unlisted: int) -> tuple[str, ...]:
    if sample:
        return (
            f"The reference is a sample: the {unlisted:,} records that it does not list are left out, with all their"
            " pairs. If it holds whole clusters, false pairs are left out more often than true ones, so the precision"
            " is too high.",
        )
    note = f"The {unlisted:,} records that the reference does not list count as having no duplicate."
    return (f"{note} If they were not checked, give --sample.",) if unlisted else ()
