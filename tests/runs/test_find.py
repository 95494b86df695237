"""Who a record is, and each person's best record."""

import duckdb
import pandas as pd
import pytest
import things
from patients import patient, records, repeated

import linkdb

NUMBERS = repeated(range(100))
TABLE = records(NUMBERS, slips=0.3)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    linkdb.dedupe(TABLE).save(path := tmp_path_factory.mktemp("index") / "run.duckdb")
    return linkdb.open_run(path)


def first_id(number):
    return str(NUMBERS.index(number) + 1)


def test_a_persons_own_duplicates_are_no_rivals_and_a_stranger_is_nobody(run):
    for number in range(9):
        found = run.find(patient(number))
        assert (found.cluster, len(found.people)) == (first_id(number), 1) and found.probability > 0.99
    assert run.find(patient(999)).cluster is None


def test_the_reasons_are_those_of_the_run(run):
    best = run.find(TABLE.iloc[2].to_dict()).people[0]
    explained = run.explain(best.record, "2" if best.record == "3" else "3")
    agreeing = [(a.weight, b.weight) for a, b in zip(best.fields, explained.fields, strict=True) if b.level == "agrees"]
    assert len(agreeing) > 2 and all(ours == theirs for ours, theirs in agreeing)


def test_a_partial_record_in_another_spelling_is_found_by_each_interface(run, cli, tmp_path):
    surname, born = f" {patient(5)['surname'].upper()} ", f"{pd.Timestamp(patient(5)['born']):%d %B %Y}"
    found = run.find(Surname=surname, born=born)
    assert found.cluster == first_id(5)
    assert f"person {first_id(5)}," in cli("find", str(run.path), f"surname={surname}", f"born={born}").out
    with duckdb.connect(run.path, read_only=True) as plain:
        rows = plain.execute("select cluster, probability from find(surname := ?, born := ?)", [surname, born])
        assert rows.fetchall() == [(found.cluster, found.probability)]

    records([5, 999])[["id", "surname", "born"]].to_csv(batch := tmp_path / "batch.csv", index=False)
    for _ in ("written", "replaced"):
        assert not cli("find", str(run.path), str(batch), "-o", str(tmp_path / "found.csv")).status
    assert pd.read_csv(tmp_path / "found.csv", dtype=str).cluster.fillna("").tolist() == [first_id(5), ""]
    answers = run.find(pd.read_csv(batch)).select("id, cluster, probability > 0.5").fetchall()
    assert answers == [(1, first_id(5), True), (2, None, False)]


def test_a_batch_names_the_runner_up_and_no_cluster_where_two_people_are_equally_likely(run):
    asked = pd.DataFrame([{"surname": patient(3)["surname"], "forename": patient(6)["forename"]}])
    ((cluster, *nearest),) = run.find(asked).select("cluster, nearest, runner_up").fetchall()
    assert cluster is None and set(nearest) == {first_id(3), first_id(6)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["surname=Okafor", "-o", "found.csv"], "-o is for a FILE"),
        (["surname=Okafor", "born"], "Give either values"),
        (["born=03/04/1980"], "born: the order of day and month is not clear"),
        (["absent.csv"], "absent.csv"),
    ],
)
def test_a_faulty_find_is_refused(run, files, refused, arguments, message):
    assert message in refused("find", str(run.path), *arguments)


def test_a_common_value_names_no_one(run):
    found = run.find(sex="F")
    assert found.cluster is None and len(found.people) == 5 and found.probability < 0.05


def test_text_stays_text_and_an_unknown_field_is_refused(run):
    assert run.find(surname="'); drop table people; --").cluster is None
    with pytest.raises(linkdb.InputError, match="no column height"):
        run.find(height=180)


def test_a_field_may_have_the_name_of_one_of_the_macros_own_columns(tmp_path):
    names = {"forename": "text", "surname": "code", "born": "value", "sex": "weight", "postcode": "record"}
    linkdb.dedupe(TABLE.rename(columns=names)).save(tmp_path / "run.duckdb")
    with duckdb.connect(tmp_path / "run.duckdb", read_only=True) as plain:
        query = "select cluster from find(text := ?, code := ?, record := ?)"
        values = [patient(5)["forename"], patient(5)["surname"], "o'x']); --"]
        assert plain.execute(query, values).fetchall()[0] == (first_id(5),)


def test_free_text_is_found_by_its_words():
    left, right = things.firms(1, size=150)
    run = linkdb.dedupe({"a": left, "b": right})
    assert any(field.word_levels for field in run.model.fields)
    id, cluster = run.sql("select id, cluster from clusters where source = 'a'").fetchall()[0]
    name = left.name[left.id.astype(str) == id].item()
    turned = " ".join(reversed(name.split()))
    assert run.find(name=turned).people[0].cluster == cluster
    assert run.sql(f"select cluster from find(name := $${name}$$)").fetchall()[0] == (cluster,)


def test_the_best_record_allows_for_typing_errors_or_is_the_latest():
    own = records([900] * 5, 900).assign(
        town=["Leeds", "Leedz", "Leds", "York", None],
        note=["x", "X ", "y", "NA", "NA"],
        seen=["01/02/2020", "13/01/2020", "03/02/2020", "02/03/2020", "04/04/2020"],
    )
    table, spec = pd.concat([TABLE, own]), {"fields": {name: {} for name in patient(0)}}
    run = linkdb.dedupe(table, spec=spec)
    best = run.person(900)
    assert (best["linkdb_records"], best["town"], best["note"].strip().lower()) == (5, "Leeds", "x")
    latest = linkdb.dedupe(table, model=run.model, spec=spec | {"latest": "seen"}).person(900)
    assert (latest["town"], latest["note"], latest["seen"]) == ("York", "y", "04/04/2020")
