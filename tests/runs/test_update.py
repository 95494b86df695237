"""An index takes in changes, and keeps each person's id."""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from unittest.mock import patch

import duckdb
import pandas as pd
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from patients import patient, records, repeated

import linkdb

NUMBERS = repeated(range(100))
TABLE = records(NUMBERS, slips=0.3)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    linkdb.dedupe(TABLE).save(path := tmp_path_factory.mktemp("index") / "run.duckdb")
    return path


@pytest.fixture
def index(first, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(first, "run.duckdb"))


def query(path, sql):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute(sql).fetchall()


def labels(path):
    return dict(query(path, "select id::varchar, cluster::varchar from clusters"))


def groups(label):
    found = defaultdict(set)
    for id, person in label.items():
        found[person].add(id)
    return dict(found)


def decided(*rows):
    return pd.DataFrame(rows, columns=["left_id", "right_id", "decision"])


class Keeping(RuleBasedStateMachine):
    """The oracle knows each record's patient. A match decision makes two patients one."""

    first = None

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(shutil.copy(self.first, self.folder.name))
        self.patients = {str(id): number for id, number in enumerate(NUMBERS, 1)}
        self.matches, self.next_id = [], 1000
        self.people = groups(labels(self.path))
        self.born = dict.fromkeys(self.people, 0)

    def teardown(self):
        self.folder.cleanup()

    def undecided(self, place):
        """One of a few records, so that the steps often meet."""
        taken = {self.patients[id] for pair in self.matches for id in pair}
        return [id for id in self.patients if self.patients[id] not in taken][place]

    def update(self, *tables, **options):
        batch = linkdb.update(self.path, *tables, **options).batch
        before, self.people = self.people, groups(labels(self.path))
        log = query(self.path, f"select change, cluster, other from changes where batch = {batch}")
        for person in self.people.keys() - before.keys():
            assert person not in self.born and ("new", person, None) in log
            self.born[person] = batch
        for person, ids in before.items():
            parts = Counter(now for now, held in self.people.items() for _ in held & ids)
            heirs = [other for change, old, other in log if (change, old) == ("merged", person)] or [person]
            if not parts:
                assert ("removed", person, None) in log and person not in self.people
                continue
            assert parts[heirs[0]] == max(parts.values()) and self.born[heirs[0]] <= self.born[person]
            assert all(("split", person, other) in log for other in parts.keys() - {heirs[0]})

    @rule(numbers=st.lists(st.integers(0, 4) | st.integers(500, 502), min_size=1, max_size=3))
    def add(self, numbers):
        table = records(numbers, self.next_id)
        self.patients |= dict(zip(table.id, numbers, strict=True))
        self.next_id += len(numbers)
        self.update(table)

    @rule(place=st.integers(0, 6), number=st.integers(0, 4) | st.just(500))
    def change(self, place, number):
        self.patients[id := self.undecided(place)] = number
        self.update(records([number], int(id)))

    @rule(place=st.integers(0, 6))
    def remove(self, place):
        del self.patients[id := self.undecided(place)]
        self.update(remove=[id])

    @precondition(lambda self: not self.matches)
    @rule(place=st.integers(0, 6))
    def decide(self, place):
        self.matches.append(pair := (self.undecided(place), str(len(NUMBERS))))
        self.update(decisions=decided((*pair, "match")))

    @rule(step=st.sampled_from(["linkdb.runs.index.rewriting.store", "os.fsync"]))
    def interrupt(self, step):
        before = self.path.read_bytes()
        with patch(step, side_effect=OSError(28, "No space left on device")), pytest.raises(linkdb.InputError):
            linkdb.update(self.path, records([1], 5000))
        assert self.path.read_bytes() == before

    @invariant()
    def holds_what_the_oracle_does(self):
        same = {self.patients[a]: self.patients[b] for a, b in self.matches}
        truth = groups({id: same.get(number, number) for id, number in self.patients.items()})
        assert sorted(map(sorted, self.people.values())) == sorted(map(sorted, truth.values()))

        sizes = {person: len(ids) for person, ids in self.people.items()}
        assert dict(query(self.path, "select cluster::varchar, linkdb_records from people")) == sizes
        assert dict(query(self.path, "select left_id, cluster from linkdb_index")) == labels(self.path)
        assert {id for (id,) in query(self.path, "select id from left_rows")} == self.patients.keys()
        alone = {id for ids in self.people.values() if len(ids) == 1 for id in ids}
        assert {id for (id,) in query(self.path, "select left_id from unlinked")} == alone
        figures = "select summary::json ->> 'clusters', summary::json ->> 'links' from linkdb_run"
        assert query(self.path, figures) == [(str(len(sizes)), str(sum(n * (n - 1) // 2 for n in sizes.values())))]
        linked = "select left_id, right_id from {} order by all"
        assert query(self.path, linked.format("links")) == query(self.path, linked.format("candidates where linked"))


def test_any_steps_leave_the_oracles_people_with_their_ids(first):
    Keeping.first = first
    options = {"derandomize": True, "database": None, "deadline": None, "phases": [Phase.generate]}
    run_state_machine_as_test(Keeping, settings=settings(max_examples=3, stateful_step_count=6, **options))


def test_a_retired_id_is_resolved_and_never_given_again(index):
    linkdb.update(index, records([700], 700))
    assert linkdb.update(index, records([0], 700)).changes == {"merged": 1}
    assert linkdb.open_run(index).person("700")["cluster"] == "1"
    assert query(index, "select cluster from person('700')") == [("1",)]
    assert linkdb.update(index, records([700], 700)).changes == {"new": 1, "split": 1}
    assert labels(index)["700"] == "700#3"


@pytest.mark.parametrize("refit", [False, True])
def test_a_removed_record_leaves_no_value_and_the_users_tables_stay(index, refit):
    before = labels(index)
    with duckdb.connect(index) as connection:
        connection.execute("create table mine as select 1 as n")
    linkdb.update(index, records([800], 800).assign(surname="Qzxwvq", postcode="zq9999x"))
    assert b"zq9999x" in index.read_bytes()
    assert linkdb.update(index, remove=[800], refit=refit).refitted == refit
    assert b"zq9999x" not in index.read_bytes() and b"qzxwvq" not in index.read_bytes().lower()
    assert labels(index) == before and query(index, "from mine") == [(1,)]
    assert linkdb.open_run(index).person("800") is None


def test_a_file_may_have_other_spellings_and_repeat_what_is_held(index, cli):
    new = records(range(1, 30), 900)
    new["born"] = pd.to_datetime(new.born).dt.strftime("%m/%d/%Y")
    pd.concat([new, TABLE.head(3)]).rename(columns=str.upper).iloc[:, ::-1].assign(ward="A").to_csv(
        "new.csv", index=False
    )
    result = cli("update", "run.duckdb", "new.csv", "-o", "clusters.csv", "--people", "people.csv")
    assert "29 added, 3 as before" in result.err and "ward (not in the run)" in result.err
    assert len(pd.read_csv("people.csv")) == pd.read_csv("clusters.csv").cluster.nunique() == 100
    assert query(index, "select born from left_rows where id = '900'") == [(patient(1)["born"],)]
    assert not cli("explain", "run.duckdb", "900").status


def test_of_several_files_the_later_counts_and_ids_may_be_listed(index, cli):
    records([701, 702], 701).to_csv("early.csv", index=False)
    records([0, 703], 702).to_csv("late.csv", index=False)
    assert "3 added, 2 removed" in cli("update", "run.duckdb", "early.csv", "late.csv", "--remove", "2, 3").err
    assert [labels(index).get(id) for id in ("2", "3", "701", "702", "703")] == [None, None, "701", "1", "703"]


def test_two_updates_at_once_both_count(index):
    for number in (601, 602):
        records([number], number).to_csv(f"{number}.csv", index=False)
    command = [sys.executable, "-m", "linkdb", "update", "run.duckdb"]
    running = [subprocess.Popen([*command, f"{number}.csv"], stderr=subprocess.DEVNULL) for number in (601, 602)]
    assert [process.wait() for process in running] == [0, 0]
    assert {"601", "602"} <= labels(index).keys()


def test_a_run_of_several_files_takes_more_of_a_source(tmp_path):
    linkdb.dedupe({"a": TABLE, "b": records(range(40))}, unique="b").save(path := tmp_path / "run.duckdb")
    assert linkdb.update(path, records([50, 3], 41), source="b", remove=["a:1"]).changes == {"new": 1}
    person = dict(query(path, "select source || id, cluster from clusters"))
    assert person["b1"] == "a:1" and person["b41"] == person[f"a{NUMBERS.index(50) + 1}"] and person["b42"] == "b:42"

    for number in (701, 702):  # a file with no ids, under one name each day
        assert linkdb.update(path, records([number]).drop(columns="id"), source="daily").added == 1


def test_typed_columns_take_text_and_keep_what_an_update_lacks(tmp_path):
    typed = TABLE.assign(id=TABLE.id.astype(int), seen=pd.Timestamp("2020-01-02").date(), ward="A")
    linkdb.dedupe(typed, fields=list(patient(0))).save(path := tmp_path / "run.duckdb")
    assert linkdb.update(path, TABLE.head(1).assign(seen="25/03/2024")).changed == 1
    assert query(path, "select seen::varchar, ward from left_rows where id = 1") == [("2024-03-25", "A")]
    with pytest.raises(linkdb.InputError, match=r"id holds whole numbers, and not 5\.4"):
        linkdb.update(path, TABLE.head(1).assign(id="5.4"))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (None, {}, "nothing to do"),
        (None, {"remove": ["x"]}, "x cannot be removed, since no record has that id"),
        (TABLE.head(1), {"remove": [1]}, "the same update gives it"),
        (TABLE.head(2).assign(id="1"), {}, "repeats the value 1. Give each record an id"),
        (TABLE.head(2).drop(columns="born"), {}, "has no column born"),
        (TABLE.head(1).assign(born="03/04/1980"), {}, "not clear from the column. Write dates as"),
        (None, {"remove": pd.DataFrame({"r1": ["r2"]})}, "has no column id"),
        (None, {"remove": TABLE}, "every record"),
    ],
)
def test_a_faulty_update_changes_nothing(index, table, options, message):
    before, tables = index.read_bytes(), [] if table is None else [table]
    with pytest.raises(linkdb.InputError, match=message):
        linkdb.update(index, *tables, **options)
    assert index.read_bytes() == before
