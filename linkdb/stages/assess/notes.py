"""Which notes a run gets, the gravest first."""

from collections.abc import Iterator

from linkdb.engines import Engine
from linkdb.model.model import Field, Model
from linkdb.model.notes import Note
from linkdb.model.summary import Summary
from linkdb.stages.fit import Check
from linkdb.stages.prepare import PreparedTables, Profile
from linkdb.stages.prepare.cautions import has_few_values
from linkdb.stages.resolve import Outcome

FEW_MATCHES = 200
"""With fewer, a level that one match in twenty takes has under ten pairs to show its m."""
HIGH_ERROR_RATE = 0.25
"""An FDR or FNR over this gets a note. Neither constant changes a link."""


def on_check(summary: Summary, check: Check) -> Iterator[Note]:
    if summary.doubted:
        yield Note("over_linked" if check.false_share else "under_linked")


def on_links(summary: Summary, expects_matches: bool) -> Iterator[Note]:
    """`expects_matches` if the model expects more than could merely have gone unnoticed."""
    is_restricted = summary.threshold is not None or summary.rules or any(each.block for each in summary.passes)
    if not summary.links and summary.clusters:
        yield Note("no_duplicates")
    elif not summary.links and is_restricted and expects_matches:
        yield Note("none_let_through")
    elif not summary.links and not summary.ambiguous and (summary.search_exact or not expects_matches):
        yield Note("nobody_in_common")
    elif summary.fitted and summary.expected_matches < FEW_MATCHES:
        yield Note("few_matches", matches=round(summary.expected_matches))
    elif max(summary.fdr, summary.fnr) > HIGH_ERROR_RATE:
        yield Note("many_errors")
    if not summary.links and "housemates" in summary.lookalikes:
        yield Note("only_housemates")


def on_search(summary: Summary, outcome: Outcome) -> Iterator[Note]:
    if not outcome.exact:
        outside = min(outcome.outside, summary.expected_missed)  # a judging model may expect fewer
        yield Note("over_budget", count=round(outside))
    for number, each in enumerate(summary.passes, 1):
        if each.block and not each.candidates:
            yield Note("empty_pass", pass_number=number, sql=each.block)


def on_method(engine: Engine, summary: Summary, outcome: Outcome) -> Iterator[Note]:
    if summary.method == "blake":
        yield Note("blake_judged" if summary.fitted else "blake_unjudged")
    if summary.rules:
        false = round(summary.false_by_rules)
        yield Note("rules_judged" if summary.fitted else "rules_judged_by_saved_model", count=false)
        if negative := engine.rows("stages/assess/negative_rule_links", links=outcome.links)[0][0]:
            yield Note("rules_against_fields", count=negative)


def on_repeats(summary: Summary, model: Model) -> Iterator[Note]:
    """Equal records are rivals for a partner, unless that may have several."""
    left, right, limited = summary.left, summary.right, model.relation.limited_sides
    if left.repeats and "right" in limited and "left" not in model.repeats:
        yield Note("left_repeats", file=left.name, count=left.repeats)
    if right.repeats and "left" in limited and "right" not in model.repeats:
        yield Note("right_repeats", file=right.name, count=right.repeats)


def on_fields(data: PreparedTables, model: Model) -> Iterator[Note]:
    for field, profile in zip(model.fields, data.profiles, strict=True):
        if field.placeholders:
            yield Note("placeholders", field=field.name, record_values=field.placeholders)
        if profile.unreadable:  # the only categories that have unreadable values are those of numbers
            kind = "number" if field.kind == "category" else field.kind
            yield Note("unreadable", field=field.name, field_kind=kind, count=profile.unreadable)
        if profile.caution == "little_overlap" and _is_measurement(field, profile, data.right.rows):
            continue
        if profile.caution:
            yield Note(profile.caution, field=field.name)


def _is_measurement(field: Field, profile: Profile, right_rows: int) -> bool:
    """Measurements or texts can be near without ever being equal. A few numbers that repeat may be codes instead."""
    has_distances = field.bands or field.word_levels or any(level.kind.is_distance for level in field.similarities)
    may_be_codes = field.kind == "number" and has_few_values(profile.right_distinct, right_rows)
    return bool(has_distances) and not may_be_codes
