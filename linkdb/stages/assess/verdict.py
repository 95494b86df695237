"""The expected errors, and what the user should worry about."""

import platform
from collections.abc import Iterator

import duckdb
from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import Field, Model
from linkdb.model.spec import Spec
from linkdb.model.summary import Input, Summary, error_rates
from linkdb.stages.assess.judge import Judge, judged_errors
from linkdb.stages.assess.unnoticed import unnoticed_matches
from linkdb.stages.cluster import Clustering
from linkdb.stages.fit import Fitted
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.prepare.fields import APART, LEAST_REPEATS
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.matches import simulate_matches, typical_records
from linkdb.stages.score.scorer import Scorer
from linkdb.version import VERSION

FEW_MATCHES = 200
MANY_ERRORS = 0.25
DOUBTED = "Do not rely on these links: the model failed its own check."
PLACEHOLDERS = "these values stand in for one that is not known, so they count as missing:"
ONLY_HOUSEMATES = "Some pairs look like two people of one address. To link households, put personal = [] in a spec."
OVER_LINKED = "Many of them rest on one field, while the others agree no more than they do for strangers."
UNDER_LINKED = "Many pairs that agree on several strong fields, beyond any chance, are not linked."
FOLLOWS = (
    "The expected errors follow the check, and may still be too low. Leave out the columns that do not describe the"
    " person, or give the fields their `role` in a spec."
)


def expected_errors(links: int, false: float, missed: float) -> tuple[int, float, float, float, float]:
    """Links, expected false and missed links, FDR and FNR. Every output quotes these."""
    fdr, fnr = error_rates(links, false, missed)
    return links, round(false, 4), round(missed, 4), round(fdr, 6), round(fnr, 6)


def assess(
    engine: Engine, fitted: Fitted, spec: Spec, outcome: Outcome, judge: Judge | None, is_saved: bool
) -> Summary:
    """`is_saved` if the model was fitted before."""
    data, model, check = fitted.scorer.data, fitted.scorer.model, judge.check if judge else fitted.check
    links, false, missed, false_by_rules = _errors(engine, outcome, judge)
    unnoticed = 0.0 if links else _unnoticed(engine, fitted.scorer, spec, judge)
    if isinstance(outcome, Clustering):
        clusters, ambiguous = outcome.clusters, 0
    else:
        clusters, ambiguous = None, engine.rows("stages/assess/ambiguous", unlinked=outcome.unlinked)[0][0]
    left, right = (
        Input(
            table.label,
            table.rows,
            getattr(data.ids, table.side),
            repeats=engine.rows("stages/assess/repeats", data=data, side=table.side)[0][0],
            sha256=table.sha256,
        )
        for table in (data.left, data.right)
    )
    summary = Summary(
        *expected_errors(links, max(false, check.false_share * links), max(missed, unnoticed, check.missed)),
        judged=judge is not None,
        doubted=check.false_share * links > false or check.missed > missed,
        roles={field.name: field.role for field in model.fields if field.role != "none"},
        lookalikes=tuple(each.name for each in model.lookalikes),
        false_by_rules=round(false_by_rules, 4),
        ambiguous=ambiguous,
        clusters=clusters,
        search_exact=outcome.exact,
        floor=outcome.floor,
        left=left,
        right=right,
        fields={field.name: _described(field) for field in model.fields},
        left_out=data.left_out,
        method="deterministic" if spec.method == "deterministic" else model.method,
        threshold=spec.threshold,
        max_fdr=spec.max_fdr,
        decided=outcome.decided,
        rules=outcome.rules,
        passes=outcome.passes,
        notes=(),
        fitted=not is_saved,
        versions={"linkdb": VERSION, "DuckDB": duckdb.__version__, "Python": platform.python_version()},
    )
    on_links = _on_links(summary, outcome, found_none=missed < unnoticed)
    on_check = [f"{DOUBTED} {OVER_LINKED if check.false_share else UNDER_LINKED} {FOLLOWS}"] if summary.doubted else []
    return replace(
        summary, notes=(*on_check, *on_links, *_on_method(engine, summary, outcome), *_on_inputs(summary, data, model))
    )


def _errors(engine: Engine, outcome: Outcome, judge: Judge | None) -> tuple[int, float, float, float]:
    """The links, the expected false and missed links, and the false links expected of the rules."""
    if isinstance(outcome, Clustering):
        return outcome.pairs, outcome.false, outcome.missed, 0.0
    if judge:
        return judged_errors(engine, judge, outcome.links)
    links, false, missed = engine.rows(
        "stages/assess/expected_errors", links=outcome.links, candidates=outcome.candidates
    )[0]
    return links, false, missed + outcome.outside, 0.0


def _unnoticed(engine: Engine, scorer: Scorer, spec: Spec, judge: Judge | None) -> float:
    if judge:
        return judge.unnoticed
    return unnoticed_matches(scorer, simulate_matches(scorer, typical_records(engine, scorer, spec.seed), spec.seed))


def _described(field: Field) -> str:
    return ", ".join([field.kind, *field.level_names[1:-1]])


def _on_links(summary: Summary, outcome: Outcome, found_none: bool) -> Iterator[str]:
    matches = summary.expected_matches
    bound = " The expected missed links are as many as could have gone unnoticed." if found_none else ""
    is_restricted = summary.threshold is not None or summary.rules or any(each.block for each in summary.passes)
    if not summary.links and summary.clusters:
        yield f"No links were made. The table has no duplicates, or these fields are too weak to show them.{bound}"
    elif not summary.links and is_restricted and not found_none:
        yield "No links were made. The model expects matches, but the threshold, rules or blocks let none through."
    elif not summary.links and not summary.ambiguous:
        yield f"No links were made. The tables have nobody in common, or these fields are too weak to show who.{bound}"
    elif summary.fitted and matches < FEW_MATCHES:
        yield f"The model is poorly determined: it rests on about {matches:.0f} matches. Its probabilities are rough."
    elif summary.fdr > MANY_ERRORS or summary.fnr > MANY_ERRORS:
        yield "These fields cannot tell many of the records apart. Add a field if there is one."
    if not summary.links and "housemates" in summary.lookalikes:
        yield ONLY_HOUSEMATES
    if not outcome.exact:
        outside = min(outcome.outside, summary.expected_missed)  # a judging model may expect fewer
        yield (
            f"The search was over its budget of pairs, and left out the least promising. About {outside:,.0f}"
            " of the expected missed links lie outside it. To search further, raise `max_pairs` in a spec."
        )
    for number, each in enumerate(summary.passes, 1):
        if each.block and not each.candidates:
            yield f"Pass {number} made no links: its block, {each.block}, holds no pair that reaches the floor."


def _on_method(engine: Engine, summary: Summary, outcome: Outcome) -> Iterator[str]:
    if summary.method == "blake" and summary.fitted:
        yield (
            "Blake's weights take the fields as independent. Where they are not, the probabilities are too high. So"
            " the expected errors come from the default method's model, which allows for that."
        )
    elif summary.method == "blake":
        yield (
            "Blake's weights take the fields as independent. Where they are not, the probabilities are too high, and"
            " the expected errors unreliable. The default method allows for that."
        )
    if summary.rules:
        judge = "a model of the fields and the rules' columns" if summary.fitted else "the saved model's fields alone"
        yield (
            f"The rules' links are given a probability of one. Judged by {judge}, about"
            f" {summary.false_by_rules:,.0f} of them are false, and the expected false links include those."
        )
        if light := engine.rows("stages/assess/light_links", links=outcome.links)[0][0]:
            yield f"{light:,} of the rules' links weigh under 0 bits: the fields compared speak against them."


def _on_inputs(summary: Summary, data: PreparedTables, model: Model) -> Iterator[str]:
    for table, partner in ((summary.left, "right"), (summary.right, "left")):
        if table.repeats and summary.command == "link" and (partner == "left" or model.relation.is_exclusive):
            shared = ", or let them share a partner with --relation many-to-one" if partner == "right" else ""
            yield (
                f"In {table.name}, {table.repeats:,} of the records repeat another on every compared field. If they are"
                f" the same people, remove the duplicates with linkdb dedupe{shared}."
                " If not, add a field that tells them apart."
            )
    for field, profile in zip(model.fields, data.profiles, strict=True):
        if field.placeholders:
            yield f"{field.name}: {PLACEHOLDERS} {', '.join(field.placeholders)}."
        if profile.unreadable:
            kind = "number" if field.kind == "category" else field.kind
            yield f"{field.name}: values that are not a real {kind} count as missing ({profile.unreadable:,})."
        is_measured = field.bands or any(text.startswith(("km", "relative")) for text in field.alike)
        may_be_codes = field.kind == "number" and LEAST_REPEATS * profile.right_distinct <= data.right.rows
        if profile.caution and not (profile.caution == APART and is_measured and not may_be_codes):
            yield f"{field.name}: {profile.caution}"
