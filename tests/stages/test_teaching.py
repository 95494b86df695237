"""Decisions are labels: the model learns from them about the pairs that nobody decided."""

from itertools import combinations

import pandas as pd
import pytest
import things
from msgspec.structs import replace

import linkdb


@pytest.fixture(scope="module")
def papers():
    records = things.citations(2, papers=90)
    return records, linkdb.dedupe(records.drop(columns="entity"))


def decisions(pairs):
    rows = [(a, b, "match" if is_match else "non-match") for a, b, is_match in pairs]
    return pd.DataFrame(rows, columns=["left_id", "right_id", "decision"])


def editions(records):
    """A pair of records for each title that was published twice."""
    firsts = records.drop_duplicates("entity")
    by_title = firsts.groupby(firsts["entity"].str.split(".").str[0])["id"]
    return [tuple(ids) for _, ids in by_title if len(ids) == 2]


def test_a_few_answers_say_that_editions_are_duplicates(papers):
    records, run = papers
    asked, others = editions(records)[:15], editions(records)[15:]
    different = [(a, b, False) for (a, _), (b, _) in combinations(asked[:5], 2)]
    labels = decisions([*((a, b, True) for a, b in asked), *different])
    taught = linkdb.dedupe(records.drop(columns="entity"), decisions=labels)

    def joined(result):
        clusters = dict(result.clusters.select("id, cluster").fetchall())
        return sum(clusters[a] == clusters[b] for a, b in others)

    assert joined(run) == 0 and joined(taught) >= 0.9 * len(others) and taught.summary.clusters >= 90


def test_answers_that_the_model_expected_leave_it_as_it_is_even_with_a_slip(papers):
    records, run = papers
    slip, *rest = editions(records)
    copies = [(*ids.iloc[:2], True) for _, ids in records.groupby("entity")["id"]]
    labels = decisions([(*slip, True), *((a, b, False) for a, b in rest), *copies])
    again = linkdb.dedupe(records.drop(columns="entity"), decisions=labels)
    assert replace(again.model, vitals=run.model.vitals) == run.model  # those are of the links, which hold the slip


def test_a_link_learns_that_a_new_venture_is_another_firm_but_not_from_corrections_alone():
    left, right = things.firms(3, size=700)
    alone = ~left["name"].str.split().str[0].duplicated(keep=False)
    changed = left[alone & left["id"].str[1:].isin(right["id"].str[1:])].head(40)["id"]
    left.loc[changed.index, "name"] = left["name"].str.split().str[0] + " " + "Ventures"
    corrections = [(id, f"b{id[1:]}", False) for id in changed[:15]]
    before = linkdb.link(left, right)
    sure = [(a, b, True) for a, b, *_ in before.links.order("probability desc, left_id").limit(15).fetchall()]
    after = linkdb.link(left, right, decisions=decisions(corrections + sure))
    assert after.summary.taught and "changed the model" in str(after.summary)
    assert linkdb.link(left, right, decisions=decisions(corrections)).model == before.model

    def chance(run):
        return (
            run.sql(f"select sum(probability) from candidates where left_id in {tuple(changed[15:])}").fetchall()[0][0]
            or 0
        )

    assert chance(before) > 20 and chance(after) < 5
