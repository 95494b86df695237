"""The linkages to set side by side: the run's own, those that it is compared with, and its other thresholds."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from linkdb.errors import InputError
from linkdb.evaluate.analyse.records import Records, fetch_records
from linkdb.evaluate.bias.columns import Column
from linkdb.evaluate.validate.coverage import coverage_of
from linkdb.evaluate.validate.reference import reference_name
from linkdb.runs.results import Results
from linkdb.stages.read import Source

Compared = Mapping[str, Source | Results] | Sequence[Source | Results] | Source | Results
Thresholds = str | float | Iterable[float] | None

OWN = "this run"


def compared_sources(compare: Compared) -> dict[str, Source | Results]:
    """Each linkage by its name. Text may be NAME=PATH, unless a file has that very name."""
    if isinstance(compare, Mapping):
        named = [(str(name), source) for name, source in compare.items()]
    elif isinstance(compare, list | tuple):
        named = [_named(source) for source in compare]
    else:
        named = [] if compare is None else [_named(compare)]
    _check_names(name for name, _ in named)
    return dict(named)


def parse_thresholds(thresholds: Thresholds) -> dict[str, float]:
    """Each threshold by its linkage's name."""
    given = thresholds.split(",") if isinstance(thresholds, str) else thresholds
    if given is None:
        return {}
    try:
        weights = [float(each) for each in given] if isinstance(given, Iterable) else [float(given)]
    except TypeError, ValueError:
        weights = [math.nan]
    if not all(map(math.isfinite, weights)):
        raise InputError(f"The thresholds cannot be {thresholds!r}. Give weights in bits, as in 20,25,30.")
    return {f"threshold {weight:.9g}": weight for weight in weights}


def linked_records(
    run: Results, columns: Sequence[Column], sources: Mapping[str, Source | Results], thresholds: Mapping[str, float]
) -> Iterator[Records]:
    _check_names([OWN, *sources, *thresholds])
    yield fetch_records(run, columns, OWN, run.engine.public("links"))
    for name, source in sources.items():
        records = coverage_of(run, source, sample=True, encoding=None).records
        pairs = run.engine.table("evaluate/analyse/compared_pairs", records=records, summary=run.summary)
        yield fetch_records(run, columns, name, pairs)
    for name, threshold in thresholds.items():
        yield fetch_records(run, columns, name, run.sweep(), threshold)


def _named(source: Source | Results) -> tuple[str, Source | Results]:
    if isinstance(source, str) and not Path(source).expanduser().exists():
        name, _, path = source.partition("=")
        if name.strip() and path:
            return name.strip(), path
    return reference_name(source), source


def _check_names(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"Two linkages are called {name}. Name each: NAME=PATH, or in Python a mapping.")
