"""A column that holds one value or nothing is evidence."""

import duckdb
import pandas as pd
import pytest

import linkdb


def suffixed(rows, blank=None, mark="Jr"):
    """A person has the same suffix in both tables."""
    return pd.DataFrame([row | {"suffix": blank if int(row["code"][1:]) % 3 else mark} for row in rows])


def weights(run):
    return run.sql("select left_id, suffix_level, suffix_weight from candidates where linked order by 1").fetchall()


@pytest.mark.parametrize(("blank", "mark"), [(None, "Jr"), (" ", "Jr"), ("NA", "1"), (None, 1), (None, "2020-02-03")])
def test_blanks_agree_and_the_rarer_value_weighs_more(people, blank, mark):
    left = suffixed(people.left, blank, mark)
    found = weights(linkdb.link(left, suffixed(people.right, None, mark)))
    marked = set(left.id[left.suffix == mark])
    assert [level for _, level, _ in found] == ["agrees"] * 30
    assert min(w for id, _, w in found if id in marked) > max(w for id, _, w in found if id not in marked) > 0


def test_a_flag_tells_apart_two_records_that_are_otherwise_the_same(people, pairs):
    left, right = suffixed(people.left), suffixed(people.right)
    fathers = right[right.suffix == "Jr"].head(3).assign(id=["1a", "1b", "1c"], suffix=None)
    assert pairs(linkdb.link(left, pd.concat([fathers, right]))) == people.truth


def test_a_saved_model_and_its_script_read_a_batch_of_blanks_as_the_fit_did(people, tmp_path):
    left, right = suffixed(people.left), suffixed(people.right)
    run, batch = linkdb.link(left, right), left[left.suffix.isna()]
    run.save(tmp_path / "model.json")
    later = linkdb.link(batch, right, model=tmp_path / "model.json")
    assert weights(later) == [row for row in weights(run) if row[0] in set(batch.id)] != []
    connection = duckdb.connect()
    connection.register("a", batch).register("b", right).execute(linkdb.sql(run, left="a", right="b"))
    query = "select left_id, right_id, weight from links order by 1"
    assert connection.sql(query).fetchall() == later.sql(query).fetchall()


def test_a_constant_with_gaps_is_no_flag(people):
    left, right = (pd.DataFrame(rows).assign(suffix=[None] + ["UK"] * 34) for rows in (people.left, people.right))
    assert linkdb.link(left, right).summary.left_out == {"suffix": "constant"}


def test_a_column_that_one_file_lacks_is_no_flag(people):
    left, right = suffixed(people.left), suffixed(people.right)
    assert "suffix" in linkdb.dedupe(left, right).summary.fields
    assert linkdb.dedupe(left, right.drop(columns="suffix")).summary.left_out == {"suffix": "constant"}


def test_a_spec_says_whether_a_blank_is_a_value(people):
    left, right = suffixed(people.left), suffixed(people.right)
    fields = {"dob": {}, "area": {}, "code": {}}
    run = linkdb.link(left, right, spec={"fields": fields | {"suffix": {"flag": False}}})
    assert run.summary.left_out["suffix"] == "constant"
    left.loc[34, "suffix"] = "III"
    run = linkdb.link(left, right, spec={"fields": fields | {"suffix": {"flag": True}}})
    assert [level for _, level, _ in weights(run)] == ["agrees"] * 30
    with pytest.raises(linkdb.InputError, match="a `flag` is a category"):
        linkdb.link(left, right, spec={"fields": {"suffix": {"flag": True, "kind": "date"}}})
