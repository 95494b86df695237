"""Two systems' columns are paired only where they hold the same thing, and all that follows a run carries that."""

import datetime
import random

import duckdb
import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date

import linkdb


def read(path):
    return pd.read_csv(path, dtype=str)


def errors(run, truth):
    found = {(str(left), str(right)) for left, right, *_ in run.links.fetchall()}
    return len(found ^ set(map(tuple, truth.to_numpy())))


def paired(run):
    return {(pairing.left, pairing.right): pairing.form for pairing in run.summary.pairings}


@pytest.fixture(scope="module")
def systems(tmp_path_factory):
    return linkdb.synth("people", tmp_path_factory.mktemp("people"), scale=0.2)


@pytest.fixture(scope="module")
def run(systems):
    return linkdb.link(*systems[:2])


@pytest.fixture(scope="module")
def profiles_spec(systems, tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "spec.toml"
    linkdb.profile(*systems[:2]).save(path)
    return path


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return [read(path) for path in linkdb.synth("cohort", tmp_path_factory.mktemp("cohort"), scale=0.15)[:3]]


@pytest.fixture(scope="module")
def cohort_run(cohort):
    return linkdb.link(*cohort[:2])


@pytest.fixture(scope="module")
def deduped(systems):
    return linkdb.dedupe({"a": systems[0], "b": systems[1]})


def twins(left_columns, right_columns, size=500):
    """Two tables of the same people, who can be told by `key` and `area`. Row n of each is person n."""
    draw = np.random.default_rng(0)
    both = {"key": [f"K{n}" for n in draw.choice(10**6, size, replace=False)], "area": draw.integers(100, 300, size)}
    left = pd.DataFrame({"id": [f"a{n}" for n in range(size)], **both, **left_columns})
    right = pd.DataFrame({"id": [f"b{n}x" for n in range(size)], **both, **right_columns})
    return left, right.sample(frac=1, random_state=1)


def agreement(run, field):
    return run.sql(f"""select avg(("{field}_level" = 'agrees')::int) from candidates where linked""").fetchall()[0][0]


def test_a_registry_links_to_a_hospital_with_no_spec(run, systems):
    assert errors(run, read(systems[2])) <= 5
    assert paired(run) == {
        (("Forename",), ("patient",)): "cut",
        (("Surname",), ("patient",)): "cut",
        (("DOB",), ("born",)): "same",
        (("Sex",), ("gender",)): "codes",
        (("House", "Street"), ("address",)): "parts",
        (("Postcode",), ("pcode",)): "same",
    }
    assert "Male is 1" in str(run.summary) and "sure links agree" in str(run.summary)
    assert list(map(str, run.summary.suggestions)) == ["Stage and survival_days"]
    assert set(run.summary.left_out) == {"Stage", "survival_days"}


def test_the_profiles_spec_the_model_the_script_and_the_stored_run_repeat_it(run, systems, profiles_spec, tmp_path):
    left, right, _ = systems
    run.save(tmp_path / "run.duckdb", tmp_path / "model.json")
    links = run.links.fetchall()
    assert linkdb.link(left, right, spec=profiles_spec).links.fetchall() == links
    assert linkdb.link(left, right, model=tmp_path / "model.json").links.fetchall() == links
    assert "holds codes" in run.model.notice

    script = linkdb.sql(tmp_path / "run.duckdb", left="a", right="b")
    connection = duckdb.connect()
    for name, path in (("a", left), ("b", right)):
        connection.read_csv(path, all_varchar=True).create(name)
    found = connection.execute(script).sql("select left_id, right_id from links").fetchall()
    assert set(found) == {link[:2] for link in links} and "Male is 1" in script


def test_the_methods_paragraph_names_the_pairings(run, tmp_path):
    for hide_under, shows_codes in ((10, True), (11, False)):
        linkdb.report(run, tmp_path / "report.html", hide_under=hide_under)
        page = (tmp_path / "report.html").read_text("utf-8")
        assert "Sex with gender, recoded" in page and "House + Street with address" in page
        assert ("Male as 1" in page) == shows_codes


@pytest.mark.parametrize("seed", range(3))
def test_other_headers_codes_and_further_columns_cost_few_errors(cohort, cohort_run, seed):
    left, right, truth = cohort
    draw, disguised = random.Random(seed), right.drop(columns="id")
    for column in disguised:
        if len(values := sorted(disguised[column].dropna().unique())) <= 30:
            codes = draw.sample(range(len(values)), len(values))
            disguised[column] = disguised[column].map(dict(zip(values, map(str, codes), strict=True)))
    days = [str(datetime.date(2014, 1, 1) + datetime.timedelta(draw.randrange(1400))) for _ in right.id]
    disguised = disguised.assign(visit=days, score=draw.choices("12345", k=len(right)))
    order = draw.sample(list(disguised), len(disguised.columns))
    names = {column: f"v{number}" for number, column in enumerate(order, 1)}

    run = linkdb.link(left, disguised[order].rename(columns=names).assign(id=right.id))
    assert all(theirs == (names[ours[0]],) for ours, theirs in paired(run))
    assert errors(run, truth) <= 1.2 * errors(cohort_run, truth) + 2


def test_the_demos_covariates_are_not_paired_with_its_outcomes(cohort_run):
    summary = cohort_run.summary
    assert not summary.pairings and {"stage", "asa", "survival_days", "death_2y"} <= set(summary.left_out)


def test_unrelated_tables_give_no_links(systems, cohort, tmp_path):
    _, strangers, _ = linkdb.synth("people", tmp_path, scale=0.2, seed=1)
    run = linkdb.link(systems[0], strangers)
    assert run.summary.links == 0 and not any(pairing.evidence for pairing in run.summary.pairings)
    with pytest.raises(linkdb.InputError, match="share no column"):
        linkdb.link(cohort[0][["id", "surgery_date", "trust"]], read(systems[1])[["id", "pcode", "survival_days"]])


def test_guesses_that_no_links_bear_out_are_shown(write_csv, refused):
    draw = random.Random(0)
    left, right = ([{"id": n, name: draw.randint(1, 9)} for n in range(300)] for name in ("score", "grade"))
    assert "best guesses, which no links bore out, are score = grade" in refused(
        "link", write_csv("a.csv", left), write_csv("b.csv", right)
    )


DRAW = np.random.default_rng(1)
KILOS, CODES = DRAW.normal(75, 15, 500).round(1), DRAW.integers(0, 20, 500)
DAYS = pd.Series(pd.Timestamp("1940-01-01") + pd.to_timedelta(DRAW.integers(0, 22_000, 500), "D"))
NUMBERS = DRAW.integers(10**8, 10**9, 500)
PARTS = {"d": DAYS.dt.day, "m": DAYS.dt.month, "y": DAYS.dt.year}


@pytest.mark.parametrize(
    ("ours", "theirs", "form"),
    [
        (KILOS, {"y": (KILOS * 2.20462).round()}, "units"),
        (KILOS, {"y": (KILOS * 1000).round()}, "units"),
        (KILOS, {"y": (KILOS * 1.8 + 32).round(2)}, "units"),
        (CODES, {"y": CODES + 1000}, "units"),
        (CODES, {"y": [f"H{code * 7 % 20}" for code in CODES]}, "codes"),
        (CODES % 2, {"x": 1 - CODES % 2}, "codes"),
        (CODES % 2 == 0, {"y": np.where(CODES % 2, "no", "yes")}, "codes"),
        (NUMBERS, {"y": [f"REF-{number}" for number in NUMBERS]}, "digits"),
        ([f"0{number}" for number in NUMBERS], {"y": [f"+33 {number}" for number in NUMBERS]}, "digits"),
        ([f"{'ABCDE'[code % 5]}{code}x" for code in CODES], {"y": ["ABCDE"[code % 5] for code in CODES]}, "start"),
        (DAYS, {"y": DAYS + pd.Timedelta(days=137)}, "units"),
        (DAYS, {"y": DAYS.dt.year}, "date_part"),
        (DAYS, {"y": DAYS.dt.year + 543}, "units"),
        (DAYS, {"y": (DAYS - pd.Timestamp("1960-01-01")).dt.days}, "same"),
        (DAYS, {"y": DAYS.dt.strftime("%b")}, "codes"),
        (DAYS, PARTS, "parts"),
        (DAYS, {name: part.astype(float).where(CODES > 0) for name, part in PARTS.items()}, "parts"),
        (DAYS.dt.strftime("%Y%m%d").astype(int), {"y": DAYS.dt.year}, "date_part"),
    ],
)
def test_each_form_makes_the_links_agree(ours, theirs, form):
    run = linkdb.link(*twins({"x": ours}, theirs))
    (pairing,) = run.summary.pairings
    assert (pairing.left, set(pairing.right), pairing.form) == (("x",), set(theirs), form)
    assert agreement(run, pairing.field) > 0.93


@pytest.mark.parametrize("has_dates", [True, False])
def test_an_age_is_compared_with_a_birth_date_despite_strays(has_dates):
    seen = pd.Timestamp("2021-03-21") + pd.to_timedelta(np.arange(500) * 3 * has_dates, "D")
    ages = [str(age) if age < 80 else "80+" for age in (seen - DAYS).dt.days * 4 // 1461]
    run = linkdb.link(*twins({"x": DAYS}, {"y": ages, "seen": seen}))
    assert paired(run) == {(("x",), ("y", "seen") if has_dates else ("y",)): "age"}
    levels = dict(run.sql("select x_level, count(*) from candidates where linked group by all").fetchall())
    assert levels["within 183 days"] > 400 and run.summary.roles["x"] == "birth_date"


@pytest.mark.parametrize(
    "theirs",
    [
        (KILOS / np.random.default_rng(2).normal(1.7, 0.1, 500) ** 2).round(1),
        np.random.default_rng(2).exponential(KILOS**3 / 1e3).round(),
        np.where(KILOS + np.random.default_rng(2).normal(0, 15, 500) > 85, "dead", "alive"),
    ],
)
def test_what_is_only_related_is_suggested(theirs):
    summary = linkdb.link(*twins({"x": KILOS}, {"y": theirs})).summary
    assert not summary.pairings and list(map(str, summary.suggestions)) == ["x and y"]


def test_a_recode_under_one_name_outlasts_a_second_test(systems, monkeypatch):
    monkeypatch.setattr("linkdb.stages.pair.rounds.GROWTH", 0.5)
    run = linkdb.link(systems[0], read(systems[1]).rename(columns={"gender": "Sex"}))
    assert paired(run)[("Sex",), ("Sex",)] == "codes"


def test_one_good_column_among_noise_of_one_name_is_enough():
    draw = np.random.default_rng(4)
    left, right = twins({"x": CODES, "day": DAYS}, {"v1": CODES * 7 % 20, "v2": DAYS + pd.Timedelta(days=99)})
    noise = [{f"q{n}": draw.integers(1, 6, 500) for n in range(8)} for _ in range(2)]
    run = linkdb.link(left.drop(columns="area").assign(**noise[0]), right.drop(columns="area").assign(**noise[1]))
    assert {pairing.field for pairing in run.summary.pairings} == {"x", "day"} and run.summary.links == 500


def test_one_name_with_two_meanings_gives_way():
    run = linkdb.link(*twins({"date": DAYS}, {"date": DAYS[::-1].to_numpy() + pd.Timedelta(days=9_000), "dob": DAYS}))
    assert paired(run) == {(("date",), ("dob",)): "same"} and agreement(run, "date") == 1


def test_a_maiden_name_links_those_who_married(systems):
    left, right, truth = map(read, systems)
    has_married = np.arange(len(left)) % 5 == 0
    left = left.assign(Former=left.Surname.where(has_married))
    left.loc[has_married, "Surname"] = left.Surname[has_married].to_numpy()[::-1]
    run = linkdb.link(left, right)
    assert paired(run)[("Former",), ("patient",)] == "previous" and errors(run, truth) <= 8


def test_a_name_in_no_fixed_order_is_compared_whole(systems):
    left, right, truth = map(read, systems)
    names = [name.split(", ")[:: 1 if n % 2 else -1] for n, name in enumerate(right.patient)]
    run = linkdb.link(left, right.assign(patient=list(map(" ".join, names))))
    assert run.summary.roles["patient"] == "full_name" and errors(run, truth) <= 8


def test_month_names_are_read_in_other_languages():
    styles = {"fr": "medium", "de": "long", "es": "long", "pl": "long", "ru": "long", "fi": "long"}
    days = {language: DAYS.sample(frac=1, random_state=n, ignore_index=True) for n, language in enumerate(styles)}
    written = {name: [format_date(day, style, name) for day in days[name]] for name, style in styles.items()}
    run = linkdb.link(*twins(days, written), fields=["key", *styles])
    found = {field.name: (field.kind, agreement(run, field.name)) for field in run.model.fields[1:]}
    assert found == dict.fromkeys(styles, ("date", 1))


def test_a_spec_adds_or_drops_one_field_and_the_rest_is_paired(systems):
    spec = {
        "drop": ["postcode"],
        "add": {"birth": {"left": "year(DOB)", "right": "year(born)"}, "Sex": {"right": "gender"}},
    }
    summary = linkdb.link(*systems[:2], spec=spec).summary
    assert {"birth", "Sex", "Surname", "address"} <= summary.fields.keys()
    assert "Sex" not in {pairing.field for pairing in summary.pairings} and "Sex: the two" in str(summary)
    assert summary.left_out["Postcode"] == "dropped by the spec"
    with pytest.raises(linkdb.InputError, match="`drop` names nothing, which is no column"):
        linkdb.link(*systems[:2], spec={"drop": ["nothing"]})


def test_pairing_by_names_compares_only_those():
    run = linkdb.link(*twins({"x": CODES}, {"y": CODES}), spec={"pairing": "names"})
    assert list(run.summary.fields) == ["key", "area"] and run.summary.unpaired


def test_a_code_that_a_side_does_not_list_is_missing_and_a_block_reads_the_translation():
    left, right = twins({"x": CODES % 3}, {"x": (CODES + 1) % 3})
    spec = {"add": {"x": {"right_codes": {"1": "0", "2": "1"}}}}
    run = linkdb.link(left, right, spec=spec)
    levels = dict(run.sql("select x_level, count(*) from candidates where linked group by all").fetchall())
    assert levels == {"agrees": sum(CODES % 3 < 2), "missing": sum(CODES % 3 == 2)}
    blocked = linkdb.link(left, right, spec=spec | {"passes": [{"block": "l.x = r.x"}]})
    assert blocked.summary.links == levels["agrees"]


def test_dedupe_pairs_its_files_and_so_does_its_model(systems, deduped, tmp_path):
    (left, right, truth), run = systems, deduped
    label = dict(run.clusters.select("id, cluster").fetchall())
    assert sum(label[one] != label[other] for one, other in read(truth).to_numpy()) <= 5
    assert run.summary.links <= len(read(truth)) + 5
    assert {"Forename", "Surname", "DOB", "Sex", "address", "Postcode"} <= run.summary.fields.keys()
    assert run.sql('select count("patient in b") from left_rows').fetchall() == [(len(read(right)),)]
    assert linkdb.dedupe({"a": left, "b": right}, model=run.model).clusters.fetchall() == run.clusters.fetchall()
    run.save(tmp_path / "run.duckdb")
    assert "Surname" in str(linkdb.explain(tmp_path / "run.duckdb", "a:1", "a:2"))


def test_dedupe_notices_codes_that_are_the_other_way_round():
    left, right = twins({"sex": CODES % 2 + 1, "x": DAYS}, {"sex": 2 - CODES % 2, "x": DAYS})
    run = linkdb.dedupe(left, right)
    assert paired(run) == {(("sex",), ("sex",)): "codes"} and agreement(run, "sex") == 1


def test_a_saved_model_knows_each_file_by_its_columns(systems, deduped):
    (left, right), run = map(read, systems[:2]), deduped
    assert linkdb.dedupe(right[:500], left, right[500:], model=run.model).summary.clusters == run.summary.clusters
    with pytest.raises(linkdb.InputError, match="has no column gender"):
        linkdb.dedupe(left, right.drop(columns="gender"), model=run.model)
    with pytest.raises(linkdb.InputError, match="not among the codes"):
        linkdb.dedupe(left, right.assign(gender=right.gender.str[0]), model=run.model)


def test_dedupe_follows_the_spec_that_profile_wrote_for_its_two_files(systems, run, profiles_spec, tmp_path):
    deduped = linkdb.dedupe({"a": systems[0], "b": systems[1]}, spec=profiles_spec)
    assert abs(deduped.summary.links - run.summary.links) <= 5
    deduped.save(tmp_path / "run.duckdb")
    assert "Sex" in str(linkdb.explain(tmp_path / "run.duckdb", "a:1", "a:2"))


def test_dedupe_keeps_two_meanings_of_one_name_apart():
    left, right = twins(
        {"status": np.where(CODES % 2, "single", "married")}, {"status": np.where(KILOS > 75, "alive", "dead")}
    )
    run = linkdb.dedupe(left.assign(x=DAYS), right.assign(x=DAYS))
    assert paired(run) == {((), ("status",)): "apart"} and run.summary.clusters == 500


def test_rules_blocks_and_added_options_may_name_a_paired_field(systems):
    spec = {
        "rules": [{"agree": ["DOB", "Surname", "Sex"]}],
        "passes": [{"block": "l.Sex = r.Sex"}],
        "add": {"DOB": {"within": [3]}},
    }
    run = linkdb.link(*systems[:2], spec=spec)
    assert run.summary.fields["DOB"] == "date, within 3 days" and run.summary.rules[0].links > 500
    assert errors(run, read(systems[2])) <= 8
    assert linkdb.link(*systems[:2], spec=spec, model=run.model).links.fetchall() == run.links.fetchall()
    assert "Rule" in linkdb.sql(run, left="a", right="b").title()


@pytest.mark.parametrize("style", ["{}", "INV-{:04}"])
def test_counters_and_other_crowded_numbers_make_no_links(style):
    left = pd.DataFrame({"id": range(500), "line": list(map(style.format, range(500))), "amount": KILOS})
    right = pd.DataFrame({"id": range(500), "obs": list(map(style.format, range(500))), "rain": KILOS[::-1] + 0.1})
    with pytest.raises(linkdb.InputError, match="share no column"):
        linkdb.link(left, right)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"arm": CODES % 2}, {"recovered": np.where((CODES % 2 == 1) ^ (KILOS > 85), "yes", "no")}),
        ({"before": KILOS.round()}, {"after": (KILOS - 10 + np.random.default_rng(3).normal(0, 3, 500)).round()}),
        ({"surname": [f"name{code}" for code in CODES]}, {"v1": [f"hash{code * 7 % 20}" for code in CODES]}),
        ({"last": NUMBERS.astype(str)}, {"next_of_kin": np.where(CODES % 2, NUMBERS, NUMBERS[::-1])}),
    ],
)
def test_outcomes_pseudonyms_and_other_peoples_columns_are_not_paired(ours, theirs):
    assert not linkdb.link(*twins(ours, theirs)).summary.pairings


def test_a_few_abbreviations_leave_the_other_values_as_they_are():
    towns = [
        "London" if code < 6 else "Leeds" if code < 10 else f"Town{'abcdefghij'[code - 10]}{n % 23}"
        for n, code in enumerate(CODES)
    ]
    run = linkdb.link(
        *twins({"x": towns}, {"x": [{"London": "LDN", "Leeds": "LDS"}.get(town, town) for town in towns]})
    )
    assert run.summary.pairings[0].spec.recode == {"LDN": "London", "LDS": "Leeds"} and agreement(run, "x") == 1


def test_a_model_says_when_its_codes_no_longer_fit(run, systems):
    right = read(systems[1])
    summary = linkdb.link(systems[0], right.assign(gender=right.gender.str[0]), model=run.model).summary
    assert "unlisted_codes" in [note.kind for note in summary.note_details] and "sure links" not in str(summary)


def test_a_pairing_that_cannot_be_computed_is_left_out_with_the_reason():
    firsts = [f"0{code % 9 + 1}/0{code % 7 + 1}/{1950 + n % 50}" for n, code in enumerate(CODES)]
    summary = linkdb.link(*twins({"x": firsts}, {"y": firsts})).summary
    assert summary.links == 500 and "the order of day, month and year" in summary.left_out["x"]


def test_a_handful_of_records_are_paired_by_their_headers(systems):
    left = read(systems[0]).head(8).replace({"Sex": {"1": "M", "2": "F"}})
    right = left.rename(columns={"Forename": "given", "Surname": "family", "DOB": "born", "Sex": "gender"})
    run = linkdb.link(
        left[["id", "Forename", "Surname", "DOB", "Sex"]], right[["id", "given", "family", "born", "gender"]]
    )
    assert len(run.summary.pairings) == 4 and run.summary.links == 8


def test_profile_takes_one_file(systems, tmp_path):
    people = read(systems[0])
    repeated = pd.concat([people, people.head(100).assign(id=lambda rows: "copy" + rows.id)])
    survey = linkdb.profile(repeated)
    survey.save(tmp_path / "spec.toml", tmp_path / "profile.html")
    assert {row.field: row.distinct for row in survey.rows}["Surname"] == people.Surname.nunique()
    assert "Right table" not in (tmp_path / "profile.html").read_text("utf-8")
    assert (
        linkdb.dedupe(repeated, spec=tmp_path / "spec.toml").links.fetchall()
        == linkdb.dedupe(repeated).links.fetchall()
    )
