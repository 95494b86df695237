"""A run's summary: its expected errors, and what the user should worry about."""

import platform
from itertools import islice

import duckdb
from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.spec import Spec
from linkdb.model.summary import Input, Summary, expected_errors
from linkdb.stages.assess import notes
from linkdb.stages.assess.judge import Errors, Judge, judged_errors
from linkdb.stages.assess.unnoticed import unnoticed_matches
from linkdb.stages.cluster import Clustering
from linkdb.stages.fit import Fitted
from linkdb.stages.pair import Paired
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.prepare.pairing import unpaired_columns
from linkdb.stages.read import InputTable
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.matches import simulate_matches, typical_records
from linkdb.stages.score.scorer import Scorer
from linkdb.version import VERSION

SHOWN_SPELLINGS = 8


def assess(
    engine: Engine, paired: Paired, fitted: Fitted, spec: Spec, outcome: Outcome, judge: Judge | None, is_saved: bool
) -> Summary:
    """`is_saved` if the model was fitted before."""
    data, model = fitted.scorer.data, fitted.scorer.model
    check = judge.check if judge else fitted.check
    errors = _errors(engine, outcome, judge)
    unnoticed = 0.0 if errors.links else _unnoticed(engine, fitted.scorer, spec, judge)
    false_by_check = check.false_share * errors.links
    false = max(errors.false, false_by_check)
    missed = max(errors.missed, unnoticed, check.missed)

    summary = Summary(
        *expected_errors(errors.links, false, missed),
        judged=judge is not None,
        doubted=false_by_check > errors.false or check.missed > errors.missed,
        roles={field.name: field.role for field in model.fields if field.role != "none"},
        lookalikes=tuple(each.name for each in model.lookalikes),
        spellings={f.name: dict(islice(f.spellings.items(), SHOWN_SPELLINGS)) for f in model.fields if f.spellings},
        false_by_rules=round(errors.false_by_rules, 4),
        ambiguous=_ambiguous(engine, outcome),
        clusters=outcome.clusters if isinstance(outcome, Clustering) else None,
        search_exact=outcome.exact,
        floor=outcome.floor,
        left=_input(engine, data, data.left),
        right=_input(engine, data, data.right),
        fields={field.name: _described(field) for field in model.fields},
        pairings=tuple(
            each
            for each in model.pairings
            if each.file or any(f.name.casefold() == each.field.casefold() for f in model.fields)
        ),
        suggestions=paired.suggestions,
        left_out=paired.reasons(data),
        unpaired=all(unpaired_columns(data.left_out).values()),
        method="deterministic" if spec.method == "deterministic" else model.method,
        threshold=spec.threshold,
        max_fdr=spec.max_fdr,
        decided=outcome.decided,
        taught=fitted.is_taught,
        rules=outcome.rules,
        passes=outcome.passes,
        notes=(),
        fitted=not is_saved,
        versions={"linkdb": VERSION, "DuckDB": duckdb.__version__, "Python": platform.python_version()},
    )
    found = (
        *notes.on_check(summary, check),
        *notes.on_links(summary, expects_matches=errors.missed >= unnoticed),
        *notes.on_search(summary, outcome),
        *notes.on_method(engine, summary, outcome),
        *notes.on_repeats(summary, model),
        *notes.on_fields(data, model),
    )
    return replace(summary, notes=tuple(map(str, found)), note_details=found)


def _errors(engine: Engine, outcome: Outcome, judge: Judge | None) -> Errors:
    if isinstance(outcome, Clustering):
        return Errors(outcome.pairs, outcome.false, outcome.missed)
    if judge:
        return judged_errors(engine, judge, outcome.links)
    rows = engine.rows("stages/assess/expected_errors", links=outcome.links, candidates=outcome.candidates)
    links, false, missed = rows[0]
    return Errors(links, false, missed + outcome.outside)


def _unnoticed(engine: Engine, scorer: Scorer, spec: Spec, judge: Judge | None) -> float:
    if judge:
        return judge.unnoticed
    return unnoticed_matches(scorer, simulate_matches(scorer, typical_records(engine, scorer, spec.seed), spec.seed))


def _ambiguous(engine: Engine, outcome: Outcome) -> int:
    if isinstance(outcome, Clustering):
        return 0
    return int(engine.rows("stages/assess/ambiguous", unlinked=outcome.unlinked)[0][0])


def _input(engine: Engine, data: PreparedTables, table: InputTable) -> Input:
    repeats = engine.rows("stages/assess/repeats", data=data, side=table.side)[0][0]
    return Input(table.label, table.rows, getattr(data.ids, table.side), repeats, table.sha256)


def _described(field: Field) -> str:
    near = enumerate(field.level_names[1:-1], 1)
    levels = dict.fromkeys("rare words" if level in field.word_levels else name for level, name in near)
    return ", ".join([field.kind + " in Latin letters" * bool(field.latin), *levels])
