"""`validate` and `bias`."""

from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from linkdb.errors import InputError
from linkdb.evaluate.bias.columns import Names
from linkdb.evaluate.bias.differences import linked_against_unlinked
from linkdb.evaluate.validate.clusters import ClusterResult, compare_clusters
from linkdb.evaluate.validate.pairs import compare_pairs
from linkdb.evaluate.validate.reference import reference_name
from linkdb.evaluate.validate.results import BiasResult, ValidationResult, bias_result
from linkdb.model.findings import with_latest
from linkdb.runs.by_person import by_person
from linkdb.runs.results import Results, as_results, of_link
from linkdb.stages.read import Source
from linkdb.stages.write import input_files

BY_REFERENCE = attrgetter("reference")


def validate(
    run: Results | str | Path,
    *,
    reference: Source | Results,
    sample: bool | None = None,
    columns: Names = None,
    outcomes: Names = None,
    name: str | None = None,
    encoding: str | None = None,
) -> ValidationResult | ClusterResult:
    """Compare a run with true pairs (clusters, for `dedupe`) or with another run, and keep the result in the run.

    >>> result = linkdb.validate("run.duckdb", reference="truth.csv")
    >>> round(result.sensitivity.value, 1), round(result.ppv.value, 1)
    (1.0, 1.0)
    """
    run = as_results(run)
    name = name or reference_name(reference)
    result: ValidationResult | ClusterResult
    if run.summary.command == "link":
        with by_person(run) as people:
            found, result = compare_pairs(people, reference, name, sample, columns, outcomes, encoding)
        run.record(replace(run.findings, validations=with_latest(run.findings.validations, found, BY_REFERENCE)))
    elif columns or outcomes:
        raise InputError(
            "--columns and --outcomes compare left records, which a run of `dedupe` lacks. Leave them out."
        )
    else:
        counts, result = compare_clusters(run, reference, name, sample, encoding)
        kept = with_latest(run.findings.cluster_validations, counts, BY_REFERENCE)
        run.record(replace(run.findings, cluster_validations=kept))
    run.inputs = [*run.inputs, *input_files(reference)]
    return result


def bias(run: Results | str | Path, *, columns: Names = None, outcomes: Names = None) -> BiasResult:
    """Compare a run's linked left records with its unlinked ones, and keep the result in the run.

    >>> [each.label for each in linkdb.bias("run.duckdb", columns="stage").differences]
    ['1', '2', '3', '4']
    """
    run = of_link(as_results(run), "`bias`")
    with by_person(run) as people:
        found = linked_against_unlinked(people, columns, outcomes)
    run.record(replace(run.findings, bias=found))
    return bias_result(found)
