"""Link one synthetic cohort in three ways, and compare the results."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from linkdb.api.analyse import analyse
from linkdb.api.linking import link
from linkdb.api.run import Run
from linkdb.datasets.generate import synth
from linkdb.evaluate.validate import bias, validate
from linkdb.progress import show_progress
from linkdb.terminal import text_table

SPECS = Path(__file__).parent
COVARIATES = "age + comorbidities + C(asa) + site + emergency + C(stage) + approach"
REGRESSION_OUTCOMES = ("death_90d", "Surv(survival_days, death_2y)", "length_of_stay")
VALIDATION_OUTCOMES = ("death_90d", "death_2y", "length_of_stay")


@dataclass(frozen=True, repr=False)
class Study:
    runs: dict[str, Run]
    """By name: deterministic, Blake and automatic."""
    truth: Path

    def __repr__(self) -> str:
        true_pairs = {tuple(line.split(",")) for line in self.truth.read_text().splitlines()[1:]}
        rows = []
        for name, run in self.runs.items():
            links = set(run.links.select("left_id, right_id").fetchall())
            false, missed = len(links - true_pairs), len(true_pairs - links)
            counts = len(links), false, run.summary.expected_false, missed, run.summary.expected_missed
            rows.append((name, *(f"{count:,.0f}" for count in counts)))
        return text_table(("Linkage", "Links", "False", "expected", "Missed", "expected"), rows, range(1, 6))


def demo(folder: str | Path = "linkdb-demo") -> Study:
    """Generate the cohort in `folder`, link it in three ways, validate and analyse, and save it all there.

    >>> list(linkdb.demo("linkdb-demo").runs)
    ['deterministic', 'Blake', 'automatic']
    """
    folder = Path(folder)
    with show_progress(None) as stage:
        stage("Generating the cohort")
        a, b, truth, a_identifiers, b_identifiers = synth("cohort", folder)
        for spec in SPECS.glob("*.toml"):
            if not (folder / spec.name).exists():
                shutil.copyfile(spec, folder / spec.name)
        stage("Linking by the eight ranks")
        rules = link(a_identifiers, b_identifiers, spec=SPECS / "nhs_ranks.toml", progress=False)
        stage("Linking by Blake's method")
        blake = link(a, b, spec=SPECS / "blake.toml", progress=False)
        stage("Linking with no options")
        automatic = link(a, b, progress=False)
        runs = {"deterministic": rules, "Blake": blake, "automatic": automatic}
        for run, report in ((blake, "blake.html"), (automatic, "report.html")):
            stage("Validating and analysing")
            validate(run, reference=rules, outcomes=VALIDATION_OUTCOMES, name="the deterministic linkage")
            bias(run)
            others = {name: other for name, other in runs.items() if other is not run}
            for outcome in REGRESSION_OUTCOMES:
                analyse(run, f"{outcome} ~ {COVARIATES}", compare=others)
            stage("Writing the report")
            run.save(folder / report)
        rules.save(folder / "deterministic.duckdb")
        blake.save(folder / "blake.duckdb")
        automatic.save(folder / "run.duckdb", folder / "links.csv", folder / "model.json")
    return Study(runs, truth)
