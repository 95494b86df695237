"""What a new user reads: hints, cautions and reasons that must point the right way."""

import random
import tomllib

import pandas as pd
import pytest
from carry_over import World, trial
from situations import twins

import linkdb
from linkdb.model.model import Context, Field, Model
from linkdb.stages.write.weights import context_in_words


def people(count=300):
    rng = random.Random(1)
    rows = [(f"p{i}", *(f"v{rng.randrange(200)}" for _ in range(3)), rng.choice([1, 2, 3])) for i in range(count)]
    return pd.DataFrame(rows, columns=["id", "a", "b", "c", "stage"])


def test_columns_with_different_names_get_a_hint_in_the_summary_and_in_the_spec(tmp_path):
    left, right = people(), people().rename(columns={"c": "third one"})
    right["third one"] = right["third one"].to_numpy()[::-1]
    assert "pair them in a spec" in str(linkdb.link(left, right).summary)
    linkdb.profile(left, right).save(tmp_path / "spec.toml")
    text = (tmp_path / "spec.toml").read_text("utf-8")
    assert 'one of "c"' in text and 'one of "third one"' in text
    assert set(tomllib.loads(text)["fields"]) == {"a", "b", "stage"}


def test_codes_that_share_no_value_are_named_even_if_the_field_has_bands():
    left = people()
    spec = {"fields": {"a": {}, "b": {}, "c": {}, "stage": {"kind": "number", "within": [1]}}}
    run = linkdb.link(left, left.assign(stage=left.stage + 10), spec=spec)
    assert any(note.startswith("stage: the two tables' values hardly overlap") for note in run.summary.notes)
    assert "hardly overlap" in run.report()


def test_one_table_in_memory_is_not_called_left_and_one_duplicate_is_singular():
    table = people()
    text = str(linkdb.dedupe(pd.concat([table, table.head(1).assign(id="copy")]), decisions=pairs("p0", "copy")))
    assert "the table: 301 records" in text and "1 duplicate record and 1 link " in text
    with pytest.raises(linkdb.InputError, match=r"^the table late has no records"):
        linkdb.dedupe({"early": table, "late": table.head(0)})


def test_explain_says_when_a_lookalike_left_a_record_alone():
    run, _ = trial(twins(World(4), 600))
    [(alone, weight)] = run.sql(
        "select left_id, best_weight from unlinked where reason = 'housemate' order by best_weight desc limit 1"
    ).fetchall()
    told = run.explain(alone)
    assert "alone (housemate)" in told.verdict and "look like twins" in told.verdict and told.lookalike == "twins"
    assert not told.linked and told.probability < 0.5 and told.weight == pytest.approx(weight)
    assert "agrees" not in {field.level for field in told.fields if field.field == "first_name"}


def test_a_search_over_its_budget_says_how_many_matches_may_lie_outside():
    table = people()
    assert "as good as comparing every pair" in str(linkdb.link(table, table))
    summary = linkdb.link(table, table, spec={"max_pairs": 1}).summary
    (outside,) = (note.count for note in summary.note_details if note.kind == "over_budget")
    assert 1 < outside <= round(summary.expected_missed)
    assert f"about {outside} matches may lie outside the search" in str(summary)


@pytest.mark.parametrize(
    ("given", "level", "words"),
    [
        ("day", 1, "day does not agree"),
        ("day", 2, "day is not within 3 days"),
        ("day", 3, "the gap in day is outside -10 to +7 days"),
        ("name", 2, "name is less alike than 'one typing error'"),
    ],
)
def test_a_context_reads_as_english(given, level, words):
    day = Field("day", "day", "day", "date", bands=((-3, 3), (-10, 7)))
    name = Field("name", "name", "name", "text", alike=("typo",))
    assert context_in_words(Model((day, name), 1), Context((), (), given, level)) == words


def pairs(left, right):
    return pd.DataFrame({"left_id": [left], "right_id": [right], "decision": ["match"]})
