"""What was learned about a run after it was made. Counts are stored, not rates, so that a report can round first."""

from collections.abc import Callable, Hashable
from typing import Literal

from linkdb.model.spec import Value


class Agreement(Value, frozen=True):
    """The left records that a reference covers, by what the run and the reference did with each."""

    same: int
    different: int
    missed: int
    """Linked by the reference alone."""
    extra: int
    """Linked by the run alone."""
    neither: int


class AtThreshold(Value, frozen=True):
    threshold: float
    agreement: Agreement


class CalibrationBin(Value, frozen=True):
    low: float
    high: float
    pairs: int
    mean_probability: float
    confirmed: int


class Pattern(Value, frozen=True):
    """Pairs that only one side made, and that agree exactly on the same fields."""

    made_by: Literal["run", "reference"]
    agrees: tuple[str, ...]
    pairs: int
    mean_weight: float
    least_weight: float
    most_weight: float


class Group(Value, frozen=True):
    """The records of two groups that hold one value, or range of values. None stands for missing."""

    label: str | None
    first: int
    second: int


class Balance(Value, frozen=True):
    column: str
    side: Literal["left", "right"]
    groups: tuple[Group, ...]


class Outcome(Value, frozen=True):
    """An outcome under one linkage: its `events` if it is binary, and else its mean and standard deviation."""

    column: str
    linkage: str
    records: int
    events: int | None = None
    mean: float | None = None
    deviation: float | None = None


class Bias(Value, frozen=True):
    first: str
    """What the first group is called: linked, or found."""
    second: str
    columns: tuple[Balance, ...]
    outcomes: tuple[Outcome, ...] = ()
    """With no reference: each outcome in the two groups, which stand in for the linkages."""


class Validation(Value, frozen=True):
    reference: str
    agreement: Agreement
    thresholds: tuple[AtThreshold, ...]
    calibration: tuple[CalibrationBin, ...]
    patterns: tuple[Pattern, ...]
    bias: Bias
    outcomes: tuple[Outcome, ...]
    sample: bool = False
    """Whether the reference covers only some of the left records."""


class ClusterValidation(Value, frozen=True):
    """A run of `dedupe` against true clusters, on the records that the reference covers."""

    reference: str
    sample: bool
    records: int
    true_pairs: int
    false_pairs: int
    missed_pairs: int
    recovered: int
    split: int
    merged: int
    split_and_merged: int
    """Each of the reference's clusters, those of one record too, is in one of these four."""


class Estimate(Value, frozen=True):
    term: str
    estimate: float
    low: float
    high: float
    smallest_cell: int
    """The fewest records behind the term: those in its category, or its events or non-events, if they are fewer."""


class Fit(Value, frozen=True):
    linkage: str
    records: int
    events: int | None
    estimates: tuple[Estimate, ...]
    dropped: int | None = None
    """The links that were left out for a missing value."""


class Analysis(Value, frozen=True):
    """Odds ratios, hazard ratios or differences, with 95% intervals, under each linkage."""

    formula: str
    model: Literal["logistic", "cox", "linear"]
    fits: tuple[Fit, ...]


class Interval(Value, frozen=True):
    """A mean over simulations, with its 95% Monte Carlo interval."""

    mean: float
    low: float
    high: float


class AtCutoff(Value, frozen=True):
    cutoff: float
    errors: float
    """The mean of false plus missed links."""
    accuracy: Interval
    fnr: Interval
    fdr: Interval
    fdr_linked_only: Interval
    """Without the false links of the left records that had no partner."""


class FieldChances(Value, frozen=True):
    """The shares of partners and of other pairs that agree, of pairs with a value missing, and the weights."""

    field: str
    m: float
    u: float
    g: float
    agree: float
    differ: float


class AtSize(Value, frozen=True):
    left_records: int
    accuracy: Interval


class Simulation(Value, frozen=True):
    block: str | None
    sampler: Literal["fast", "chain"]
    simulations: int
    seed: int
    blocks: int
    linked: int
    unlinked: int
    """The left records in blocks, by whether their partner is there too."""
    outside: int
    """Links whose two records are not in one block."""
    fields: tuple[FieldChances, ...]
    cutoffs: tuple[AtCutoff, ...]
    recommended: AtCutoff
    sizes: tuple[AtSize, ...]
    sizes_right_records: int


class Key(Value, frozen=True):
    """A way to block."""

    key: str
    blocks: int
    pairs: int
    largest_left: int
    largest_right: int
    lost: int
    """The run's links whose two records are not in one block."""
    accuracy: float
    """MaCSim's, at its best cut-off, as a share of all the run's links."""
    recommended: bool = False


Estimator = Literal["Model", "Check", "SimRate", "Belin-Rubin", "MaCSim"]


class ErrorEstimate(Value, frozen=True, omit_defaults=False):
    """One estimator's rates or, if it was refused, why."""

    estimator: Estimator
    assumes: str
    fdr: float | None = None
    fnr: float | None = None
    refused: str | None = None


class ReviewBand(Value, frozen=True):
    """Fellegi and Sunter's rule: reject under `lower` bits, link from `upper`, and review what lies between."""

    mu: float
    lambda_: float
    lower: float
    upper: float


class Check(Value, frozen=True):
    """Known non-matches that weigh enough to link, and the run's errors once its weights are corrected by them."""

    records: int
    """The left records that were scored."""
    seen: int
    expected: float
    false: float
    missed: float
    disagrees: bool
    """Whether `false` differs from the model's own figure by more than noise."""


class FittedBit(Value, frozen=True):
    """The best pairs that weigh from `low` to a bit more, and how many of them the mixture takes for true and false."""

    low: float
    pairs: int
    true: float
    false: float


class Mixture(Value, frozen=True):
    bits: tuple[FittedBit, ...]
    distance: float
    """The largest gap between the fitted and the observed distribution functions."""


class Estimates(Value, frozen=True, omit_defaults=False):
    rows: tuple[ErrorEstimate, ...]
    cutoff: float
    """Where SimRate and Belin-Rubin cut: the run's threshold, or else the weight of even odds."""
    band: ReviewBand
    check: Check | None
    mixture: Mixture | None


class Findings(Value, frozen=True):
    bias: Bias | None = None
    validations: tuple[Validation, ...] = ()
    analyses: tuple[Analysis, ...] = ()
    simulation: Simulation | None = None
    keys: tuple[Key, ...] = ()
    estimates: Estimates | None = None
    cluster_validations: tuple[ClusterValidation, ...] = ()


def with_latest[Finding](
    kept: tuple[Finding, ...], new: Finding, key: Callable[[Finding], Hashable]
) -> tuple[Finding, ...]:
    """`new` takes the place of an earlier finding with the same key, or else goes last."""
    return tuple({key(each): each for each in (*kept, new)}.values())
