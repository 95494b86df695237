"""A run against a reference, against the paper's figures and plain Python."""

import json
import random
import re
import shutil
import statistics
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd
import pytest
from msgspec.structs import astuple

import linkdb

BY_CODE = {"fields": {"code": {"m": 0.99, "u": 0.00001}}, "threshold": 5}


def table(pairs):
    return pd.DataFrame(list(pairs), columns=["a", "b"])


def coded(ids, codes):
    return pd.DataFrame({"id": ids, "code": [f"K{code}" for code in codes]})


def agreement(records, made, truth):
    def verdict(record):
        if record in made and truth.get(record):
            return "same" if made[record] == truth[record] else "different"
        return "extra" if record in made else "missed" if truth.get(record) else "neither"

    counts = Counter(map(verdict, records))
    return tuple(counts[name] for name in ("same", "different", "missed", "extra", "neither"))


def test_the_papers_sensitivity_and_specificity():
    """Of 10,566 records, 8,603 were linked by weight, 8,748 by identifiers, and 8,427 by both."""
    left, right = coded(range(10_566), range(10_566)), coded(range(10_566), [*range(8603), *range(-1963, 0)])
    run = linkdb.link(left, right, spec=BY_CODE)
    result = linkdb.validate(run, reference=table((n, n) for n in range(8603 - 8427, 8603 - 8427 + 8748)))
    assert astuple(result.agreement) == (8427, 0, 321, 176, 1642)
    assert (f"{result.sensitivity.value:.1%}", f"{result.specificity.value:.1%}") == ("96.3%", "90.3%")


def test_pairs_outside_every_block_count_against_recall():
    left = coded(range(10), range(10)).assign(area="north")
    right = left.assign(area=["north"] * 8 + ["south"] * 2)
    run = linkdb.link(left, right, spec=BY_CODE | {"passes": [{"block": "l.area = r.area"}]})
    result = linkdb.validate(run, reference=table((n, n) for n in range(10)))
    assert result.sensitivity.value == max(point.sensitivity.value for point in result.thresholds) == 0.8
    assert [(p.made_by, p.agrees, p.pairs) for p in result.patterns] == [("reference", ("code",), 2)]


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    linkdb.synth("cohort", folder, scale=0.04, noise=2)
    left, right, truth = (pd.read_csv(folder / f"{name}.csv", dtype=str) for name in ("a", "b", "truth"))
    return linkdb.link(left, right), left.set_index("id"), right.set_index("id"), dict(truth.to_numpy()[:, :2])


@pytest.mark.parametrize("seed", range(2))
def test_every_figure_against_plain_python(cohort, pairs, seed):
    run, left, right, truth = cohort
    draw, made = random.Random(seed), dict(pairs(run))
    records = draw.sample(list(left.index), len(left) // (seed + 1))
    truth = {n: draw.choices([truth.get(n), None, draw.choice(right.index)], [30, 1, 1])[0] for n in records}
    result = linkdb.validate(run, reference=table(truth.items()), columns="sex,site_right", outcomes="age_right")
    assert astuple(result.agreement) == agreement(records, made, truth) and all(astuple(result.agreement))
    assert result.sample == bool(seed)

    swept = run.sql(f"select left_id, right_id, weight from {run.sweep()}").fetchall()
    for point in result.thresholds:
        above = {a: b for a, b, weight in swept if weight >= point.threshold}
        assert astuple(point.agreement) == agreement(records, above, truth)
    assert result.thresholds[0].sensitivity.value >= result.sensitivity.value > result.thresholds[-1].sensitivity.value

    candidates = run.sql("select left_id, right_id, probability from candidates").fetchall()
    candidates = [(p, truth[a] == b) for a, b, p in candidates if a in truth]
    assert sum(band.pairs for band in result.calibration) == len(candidates)
    for band in result.calibration:
        inside, confirmed = zip(
            *(c for c in candidates if band.low <= c[0] < band.high or c[0] == band.high == 1), strict=True
        )
        assert (band.pairs, band.confirmed) == (len(inside), sum(confirmed))
        assert band.mean_probability == pytest.approx(statistics.mean(inside), abs=1e-6)

    weights = defaultdict(list)
    for record in (n for n in records if made.get(n) != truth[n]):
        for made_by, partner in (("run", made.get(record)), ("reference", truth[record])):
            if partner:
                pair = run.explain(record, partner)
                weights[made_by, tuple(f.field for f in pair.fields if f.level == "agrees")].append(pair.weight)
    assert {(p.made_by, p.agrees): astuple(p)[2:] for p in result.patterns} == {
        key: pytest.approx((len(w), statistics.mean(w), min(w), max(w))) for key, w in weights.items()
    }

    partnered = [n for n in records if truth[n]]
    values = {"sex": left.sex[partnered], "site_right": right.site[[truth[n] for n in partnered]]}
    expected = Counter(
        (column, None if pd.isna(value) else value, made.get(n) == truth[n])
        for column in values
        for n, value in zip(partnered, values[column], strict=True)
    )
    assert expected == Counter(
        {(d.column, d.label, found): (d.second, d.first)[found] for d in result.bias.differences for found in (0, 1)}
    )
    for outcome, partners in zip(result.outcomes, (made, truth), strict=True):
        ages = right.age[[partners[n] for n in records if partners.get(n)]].astype(float)
        assert (outcome.records, outcome.estimate.value) == (ages.count(), pytest.approx(ages.mean()))


@pytest.fixture(scope="module")
def stored_once(plain_run, tmp_path_factory):
    plain_run.save(path := tmp_path_factory.mktemp("people") / "run.duckdb")
    return path


@pytest.fixture
def saved(stored_once, files, people):
    shutil.copy(stored_once, "run.duckdb")
    table(people.truth).to_csv("truth.csv", index=False)
    return "run.duckdb"


def test_the_run_keeps_one_validation_for_each_reference(saved, cli, people):
    assert re.search(r"Sensitivity +100.0%", cli("validate", saved, "--reference", "truth.csv").out)
    assert cli("validate", saved, "--reference", saved, "--name", "itself").status == 0
    table(people.truth[1:]).to_csv("truth.csv", index=False)
    printed = json.loads(cli("validate", saved, "--reference", str(Path("truth.csv").absolute()), "--json").out)
    assert printed["ppv"]["value"] == 29 / 30
    stored = linkdb.open_run(saved).sql("from validations order by reference").fetchall()
    assert stored == [("itself", 30, 0, 0, 0, 5), ("truth.csv", 29, 0, 0, 1, 5)]


def test_a_partial_reference_is_not_taken_for_a_whole_one(saved, refused, people):
    table(people.truth[:10]).to_csv("part.csv", index=False)
    assert "--sample" in refused("validate", saved, "--reference", "part.csv")
    run = linkdb.open_run(saved)
    result = linkdb.validate(run, reference="part.csv", sample=True)
    assert astuple(result.agreement) == (10, 0, 0, 0, 0) and result.specificity is None
    assert "specificity is unknown" in repr(result)
    assert astuple(linkdb.validate(run, reference="part.csv", sample=False).agreement) == (10, 0, 0, 20, 5)
    checked = table([*people.truth[:10], ("11", ""), ("31", "NA"), ("32", None)])
    assert astuple(linkdb.validate(run, reference=checked).agreement) == (10, 0, 0, 1, 2)


def test_a_reference_may_be_a_run_a_relation_or_numbers(files, people):
    run, whole = linkdb.link(*files), (30, 0, 0, 0, 5)
    floats = pd.DataFrame({"note": "x", "right_id": [101.0 + n for n in range(30)], "left_id": range(1, 31)})
    padded = table((f" 00{a}", b) for a, b in people.truth * 2)
    for reference in (run, run.links, floats, padded):
        assert astuple(linkdb.validate(run, reference=reference).agreement) == whole
    part = linkdb.link(pd.DataFrame(people.left[15:]), files[1], model=run.model)
    assert astuple(linkdb.validate(run, reference=part).agreement) == (15, 0, 0, 0, 5)
    assert not [name for (name,) in run.sql("show tables").fetchall() if re.match("validate_|compare_|refer", name)]


def test_ids_that_differ_only_in_zeros_stay_apart():
    records = coded(["7", "07", "8"], range(3))
    run = linkdb.link(records, records, spec=BY_CODE)
    result = linkdb.validate(run, reference=table([("7", "07"), ("07", "07"), ("8.0", "8")]))
    assert astuple(result.agreement) == (2, 1, 0, 0, 0)
    with pytest.raises(linkdb.InputError, match="'007'"):
        linkdb.validate(run, reference=table([("007", "7")]))


def test_a_bad_reference_changes_nothing(saved, refused, files):
    for text, message in [
        ("a,b\n1,101\n99,102\n98,103\n", "the a '99' in row 2 is not the id of a record in a.csv (and 1 more"),
        ("a,b\n1,999\n", "'999' in row 1 is not the id of a record in b.csv"),
        ("a,b\n101,1\n", "left id first"),
        ("a,b\n,101\n", "row 1 has no a"),
        ("a,b\n1,101\n1,102\n", "left id 1 has two different partners"),
        ("a,b\n1,101\n1,\n", "both a partner and none"),
        ("a,b\n", "no records"),
        ("a\n1\n", "one column"),
        ("right_id,other\n101,1\n", "no column left_id"),
        ("left_id,right_id,decision\n1,101,yes\n2,103,no\n", "only some rows are true pairs"),
    ]:
        Path("bad.csv").write_text(text)
        assert message in refused("validate", saved, "--reference", "bad.csv")
    linkdb.link(*files, id="linkdb_row", fields="dob,area,code").save("numbered.duckdb")
    assert "row numbers" in refused("validate", saved, "--reference", "numbered.duckdb")
    assert "does not exist" in refused("validate", saved, "--reference", "truth.csv", "-o", "nowhere/report.html")


def test_many_to_one():
    run = linkdb.link(coded(range(5), "aabbc"), coded(range(3), "abz"), spec=BY_CODE, relation="many-to-one")
    result = linkdb.validate(run, reference=table([(0, 0), (1, 0), (2, 1), (3, 0), (4, 1)]))
    assert astuple(result.agreement) == (3, 1, 1, 0, 0)


def test_a_run_with_no_links():
    run = linkdb.link(coded(range(4), "abcd"), coded(range(4), "wxyz"), spec=BY_CODE)
    result = linkdb.validate(run, reference=table([(0, 0)]), columns="code", outcomes="id_right")
    assert astuple(result.agreement) == (0, 0, 1, 0, 3) and result.ppv is None
    assert "No record is found" in repr(result) and "No record is linked" in repr(linkdb.bias(run, columns="code"))
