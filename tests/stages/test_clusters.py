"""Clusters against networkx, and `dedupe` as a whole."""

import math
import random
from collections import Counter, defaultdict
from itertools import combinations
from types import SimpleNamespace

import networkx as nx
import pandas as pd
import pytest
from carry_over import World

import linkdb
from linkdb.engines import DuckDB
from linkdb.stages.cluster.merging import apply_decisions, merge


@pytest.fixture(scope="module")
def engine():
    return DuckDB()


def merged(engine, size, edges, ruled=(), sources=()):
    """The clusters of records 0 to size - 1, from each edge's probability. `ruled` says if a pair is a match."""
    records = ", ".join(f"({n}, {n}, {dict(sources).get(n, 0)})" for n in range(size))
    data = SimpleNamespace(
        left_records=engine.store("left", f"from (values {records}) as rows(left_record, left_place, left_sources)"),
        right_records=engine.store("right", f"from (values {records}) as rows(right_record, right_place)"),
    )
    weights = {edge: round(1e6 * math.log2((p + 1e-9) / (1 - p + 1e-9)) + 30e6) for edge, p in edges.items()}

    def candidates(decided):
        pairs = ", ".join(
            f"({a}, {b}, {weights.get((a, b), 0)}, {float(p)}::double, {int((a, b) not in decided)})"
            for (a, b), p in (edges | decided).items()
        )
        columns = "left_record, right_record, weight, probability, pass"
        return engine.store("candidates", f"from (values {pairs}) as rows({columns})")

    members, _ = merge(engine, data, candidates({}), floor=0, has_unique=bool(sources))
    if ruled:
        members, _ = apply_decisions(engine, data, candidates(ruled), members, floor=0)
    return partition(engine.execute(f"select record, cluster from {members}"))


def partition(members):
    clusters = defaultdict(set)
    for record, cluster, *_ in members:
        clusters[cluster].add(record)
    return set(map(frozenset, clusters.values()))


def components(size, edges):
    graph = nx.empty_graph(size)
    graph.add_edges_from(edges)
    return set(map(frozenset, nx.connected_components(graph)))


@pytest.mark.parametrize("seed", range(8))
def test_dense_groups_are_the_components_of_the_likely_edges(engine, seed):
    rng = random.Random(seed)
    groups = nx.random_partition_graph([rng.randint(1, 8) for _ in range(20)], 1, 0)
    groups = nx.relabel_nodes(groups, dict(enumerate(rng.sample(range(len(groups)), len(groups)))))
    edges = {tuple(sorted(edge)): rng.uniform(0, 0.5) for edge in nx.gnm_random_graph(len(groups), 150, seed).edges}
    edges |= {tuple(sorted(edge)): rng.uniform(0.51, 1) for edge in groups.edges}
    assert merged(engine, len(groups), edges) == components(len(groups), [e for e, p in edges.items() if p > 0.5])


@pytest.mark.parametrize("seed", range(12))
def test_on_any_graph_a_cluster_is_connected_and_obeys_decisions_and_sources(engine, seed):
    rng, size = random.Random(seed), 40
    person = [rng.randrange(15) for _ in range(size)]
    edges = {tuple(sorted(edge)): rng.random() for edge in nx.gnm_random_graph(size, 120, seed).edges}
    alike = [(a, b) for a, b in combinations(range(size), 2) if person[a] == person[b]]
    ruled = [*rng.sample(sorted(edges), 25), *rng.sample(alike, 8)] if seed % 3 else []
    ruled = {(a, b): person[a] == person[b] for a, b in ruled}
    sources = {person.index(who): 1 for who in set(person)} if seed % 2 else {}
    clusters = merged(engine, size, edges, ruled, sources)
    likely = nx.empty_graph(size)
    likely.add_edges_from(edge for edge, p in (edges | ruled).items() if p > (0.02 if ruled else 0.5))
    assert sorted(n for cluster in clusters for n in cluster) == list(range(size)) and len(clusters) < 30
    assert all(nx.is_connected(likely.subgraph(cluster)) and len(cluster & sources.keys()) <= 1 for cluster in clusters)
    assert all(any({a, b} <= cluster for cluster in clusters) == ruled[a, b] for a, b in ruled)


@pytest.mark.parametrize("seed", range(6))
def test_one_weak_edge_does_not_chain_two_people(engine, seed):
    order = random.Random(seed).sample(range(8), 8)
    people = order[: 2 + seed % 3], order[2 + seed % 3 :]
    edges = {edge: 0.999 for records in people for edge in combinations(sorted(records), 2)}
    edges[tuple(sorted((order[0], order[-1])))] = 0.8
    assert len(components(8, edges)) == 1
    assert merged(engine, 8, edges) == set(map(frozenset, people))


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2), (1, 2, 0), (0, 2, 1), (2, 0, 1)])
def test_a_record_joins_the_better_of_two_that_must_stay_apart(engine, order):
    better, record, worse = order
    edges = {tuple(sorted((better, record))): 0.99, tuple(sorted((worse, record))): 0.7}
    assert merged(engine, 3, edges, sources={better: 1, worse: 1}) == {frozenset({better, record}), frozenset({worse})}


def test_a_unique_source_elsewhere_does_not_make_a_large_cluster_grow_one_record_a_round(engine, monkeypatch):
    made, table = Counter(), DuckDB.table
    monkeypatch.setattr(DuckDB, "table", lambda self, *a, **k: (made.update(a[:1]), table(self, *a, **k))[1])
    clusters = merged(
        engine, 42, dict.fromkeys(combinations(range(40), 2), 1.0) | {(40, 41): 1.0}, sources={40: 1, 41: 1}
    )
    assert sorted(map(len, clusters)) == [1, 1, 40] and made["stages/cluster/moves"] <= 2


def test_a_non_match_cuts_a_cluster_in_two_at_its_weakest_pairs(engine):
    edges = {edge: 0.999 if (edge[0] < 3) == (edge[1] < 3) else 0.8 for edge in combinations(range(7), 2)}
    assert len(merged(engine, 7, edges)) == 1
    assert merged(engine, 7, edges, {(0, 6): False}) == {frozenset(range(3)), frozenset(range(3, 7))}


@pytest.mark.parametrize(("own", "other", "sizes"), [(0.9, 0.8, [2, 4]), (0.9, 0.2, [6]), (0.999, 0.995, [6])])
def test_a_match_does_not_chain_two_clusters_through_a_record_that_was_doubtful_between_them(engine, own, other, sizes):
    edges = {(0, 1): 1.0, (0, 2): own, (1, 2): own, (2, 3): other} | dict.fromkeys(combinations((3, 4, 5), 2), 1.0)
    assert sorted(map(len, merged(engine, 6, edges))) == [3, 3]
    assert sorted(map(len, merged(engine, 6, edges, {(2, 3): True}))) == sizes


def test_a_record_moves_alone_if_it_matches_another_cluster_and_not_its_own(engine):
    edges = {(0, 1): 0.999, (0, 2): 0.995, (1, 2): 0.995, (3, 4): 0.999}
    assert merged(engine, 5, edges, {(2, 3): True, (0, 2): False}) == {frozenset({0, 1}), frozenset({2, 3, 4})}


@pytest.fixture(scope="module")
def records():
    world = World(3)
    return world.repeated(world.people(300, sizes=[1]), 0.4, lambda person: world.written(person, 0.5))[0]


@pytest.fixture(scope="module")
def run(records):
    return linkdb.dedupe(records.drop(columns="person"))


def test_clusters_are_the_people_and_take_their_first_id(records, run):
    found, truth = partition(run.clusters.fetchall()), partition(records[["id", "person"]].itertuples(index=False))
    assert len(truth - found) <= 3 and run.summary.clusters == len(found)
    assert {cluster for _, cluster in run.clusters.fetchall()} == {min(ids, key=int) for ids in found}


def test_row_order_and_threads_change_neither_clusters_nor_labels(records, run):
    again = linkdb.dedupe(records.drop(columns="person").sample(frac=1, random_state=1), threads=1)
    assert again.clusters.fetchall() == run.clusters.fetchall() and again.model == run.model


def test_a_saved_model_gives_the_same_clusters_and_links_a_new_record(records, run, tmp_path):
    run.save(path := tmp_path / "run.duckdb")
    blind = records.drop(columns="person")
    assert linkdb.dedupe(blind, model=path).clusters.fetchall() == run.clusters.fetchall()
    single = blind[~records["person"].duplicated()]
    new = records[records["person"].duplicated()].dropna().head(1)
    ((_, partner, *_),) = linkdb.link(new.drop(columns="person"), single, model=path).links.fetchall()
    assert records.set_index("id")["person"][partner] == new["person"].item()


def test_files_may_spell_dates_differently_and_use_the_same_ids(records, run, write_csv, cli):
    blind, half = records.drop(columns="person"), len(records) // 2
    second = blind[half:].assign(id=range(1, len(blind) - half + 1))
    second["born"] = pd.to_datetime(second["born"]).dt.strftime("%d/%m/%Y")
    blind[:half].to_csv("a.csv", index=False)
    second.rename(columns=str.upper).to_csv("b.csv", index=False)
    assert cli("dedupe", "a.csv", "b.csv").status == 0
    rows = pd.read_csv("clusters.csv").itertuples(index=False)
    found = partition((str(id_ + half * (source == "b.csv")), cluster) for id_, cluster, source in rows)
    assert found == partition(run.clusters.fetchall())


def test_a_unique_source_has_one_record_in_a_cluster_whatever_its_order(records):
    blind, later = records.drop(columns="person"), records["person"].duplicated()
    register = pd.concat([blind[~later], blind[~later].head(8).assign(id=lambda twins: "t" + twins["id"])])
    run, again = (linkdb.dedupe({"a": a, "b": blind[later]}, unique="a") for a in (register, register[::-1]))
    rows = run.clusters.fetchall()
    assert max(Counter(cluster for _, cluster, source in rows if source == "a").values()) == 1
    assert run.summary.clusters == pytest.approx(len(register), abs=3)
    assert again.clusters.fetchall() == rows


def decisions(*rows):
    return pd.DataFrame(rows, columns=["left_id", "right_id", "decision"])


def test_decisions_join_and_part_records(records, run):
    clusters = sorted(map(sorted, partition(run.clusters.fetchall())))
    (a, b), ((c,), (d,), *_) = next(ids for ids in clusters if len(ids) == 2), [i for i in clusters if len(i) == 1]
    decided = decisions((b, a, "non-match"), (c, d, "match"))
    found = partition(linkdb.dedupe(records, model=run.model, decisions=decided).clusters.fetchall())
    assert found - set(map(frozenset, clusters)) == {frozenset([a]), frozenset([b]), frozenset([c, d])}


@pytest.mark.parametrize(
    "rows", [[(1, 2, "match"), (2, 3, "match"), (3, 1, "non-match")], [(1, 2, "match"), (2, 1, "non-match")]]
)
def test_decisions_that_cannot_all_hold_are_refused(records, run, rows):
    with pytest.raises(linkdb.InputError, match="Mend or remove"):
        linkdb.dedupe(records, model=run.model, decisions=decisions(*rows))


def test_a_table_with_no_duplicates_has_none_found():
    world = World(5)
    (table,) = world.repeated(world.people(600), 0, world.written)
    summary = linkdb.dedupe(table.drop(columns="person")).summary
    assert (summary.clusters, summary.links) == (600, 0) and summary.expected_missed < 2


def test_one_row_and_two(records, run):
    blind = records.drop(columns="person").dropna()
    one, two = blind.head(1), blind.head(2)
    assert linkdb.dedupe(two).summary.clusters == 2
    assert linkdb.dedupe(one, model=run.model).clusters.fetchall() == [(one["id"].item(),) * 2]
    with pytest.raises(linkdb.InputError, match="no usable field"):
        linkdb.dedupe(one)
