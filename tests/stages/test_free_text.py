"""Firms, addresses, names in other scripts, long texts and amounts that drift, all with no configuration."""

import json
import random
from collections import Counter

import duckdb
import pandas as pd
import pytest
import things

import linkdb
from linkdb.stages.fit.spellings import spellings_in


def assert_few_errors(run, left, right, most):
    count = sum(things.errors(run, left, right))
    assert run.summary.links > 100 and count <= most
    assert count <= 3 * (run.summary.expected_false + run.summary.expected_missed) + 5


@pytest.fixture(scope="module")
def firms():
    tables = things.firms(1)
    return linkdb.link(*tables), *tables


def test_firms_that_never_agree_are_linked_by_their_rare_words(firms):
    run, left, right = firms
    assert not set(left["name"]) & set(right["name"])
    assert_few_errors(run, left, right, most=8)
    assert run.summary.roles == {"name": "title"} and run.summary.fields == {"name": "text, rare words"}
    assert not run.summary.notes


def test_the_summary_and_the_model_say_which_common_words_were_learned(firms):
    run, *_ = firms
    assert run.model.fields[0].spellings == {"ltd": "", "plc": "", "bros": "brothers"}
    assert "name: bros = brothers; passed over: " in str(run.summary)
    assert "holds words from the records" in json.loads(run.model.to_json())["notice"]


def test_a_saved_run_and_its_script_give_the_same_links_and_weights(firms, tmp_path):
    run, left, right = firms
    run.save(tmp_path / "run.duckdb")
    links = run.links.select("left_id, right_id, weight").fetchall()
    a, b, weight = links[0]
    explained = linkdb.open_run(tmp_path / "run.duckdb").explain(a, b).fields[0]
    assert explained.weight == pytest.approx(weight) and "words" in explained.level

    script = linkdb.sql(run, left="a", right="b")
    assert "holds words from the records" in script
    with duckdb.connect() as connection:
        connection.from_df(left).create("a")
        connection.from_df(right).create("b")
        assert sorted(
            connection.execute(script).sql("select left_id, right_id, weight from links").fetchall()
        ) == sorted(links)


def test_a_saved_model_links_one_new_record(firms):
    run, left, right = firms
    a, b = run.links.order("probability desc, left_id").fetchall()[0][:2]
    assert linkdb.link(left[left["id"] == a], right, model=run.model).links.fetchall()[0][:2] == (a, b)


def test_firms_with_nothing_in_common_are_not_linked():
    left, right = things.firms(1)[0], things.firms(2)[1]
    assert linkdb.link(left, right).summary.links <= 2


def test_one_flat_is_not_the_next():
    tables = things.flats(1)
    run = linkdb.link(*tables)
    assert things.errors(run, *tables) == (0, 0) and "siblings" in run.summary.lookalikes


@pytest.mark.parametrize("other", ["John Smith Jr", "John Smith III", "John Smith 2"])
def test_a_suffix_or_a_number_makes_another_name_however_similar(other):
    """Beside enough names, a text takes the plain levels."""
    draw = random.Random(1)
    rows = [
        {"forename": things.word(draw), "surname": things.word(draw), "alias": f"{things.word(draw)} Smith"}
        for _ in range(150)
    ]
    left = pd.DataFrame(rows).assign(id=range(150))
    right = left.assign(alias=[things.mistyped(draw, alias, 0.5) for alias in left["alias"]])
    left.loc[0, "alias"], right.loc[0, "alias"] = "John Smith", other
    run = linkdb.link(left, right, spec={"fields": {"forename": {}, "surname": {}, "alias": {"role": "none"}}})
    assert "jaro_winkler" in str(run.model.fields[2].alike) or "typo" in run.model.fields[2].alike
    assert run.model.fields[2].exact_numbers and run.explain(0, 0).fields[2].level == "differs"


def people(draw, forenames, surnames, size=400):
    return [
        (draw.choice(forenames), draw.choice(surnames), f"19{draw.randint(10, 99)}-03-{draw.randint(10, 28)}")
        for _ in range(size)
    ]


def written(person):
    return dict(zip(("forename", "surname", "born"), person, strict=True))


@pytest.mark.parametrize(
    "spellings",
    [
        "Иван:Ivan Юлия:Yuliya Наталья:Natalia Жуков:Zhukov Щербак:Shcherbak Цветков:Tsvetkov Хазин:Khazin Орлов:Orlov",
        "Νίκος:Nikos Ελένη:Eleni Μαρία:Maria Κώστας:Kostas Παππάς:Pappas Δήμος:Dimos Ζαφείρης:Zafeiris Ράλλης:Rallis",
        "خالد:Khaled سلمى:Salma فاطمة:Fatimah كريم:Kareem منصور:Mansour بشير:Bashir زيدان:Zidane جابر:Jaber",
    ],
    ids=["cyrillic", "greek", "arabic"],
)
def test_names_are_linked_across_scripts(spellings):
    draw, latin = random.Random(1), dict(pair.split(":") for pair in spellings.split())
    names = [f"{first} {second}" for first in latin for second in latin if first != second]

    def in_latin(person):
        return written([" ".join(latin.get(word, word) for word in text.split()) for text in person])

    tables = things.two_tables(draw, people(draw, names, names), written, in_latin)
    run = linkdb.link(*tables)
    assert_few_errors(run, *tables, most=4)
    assert run.summary.fields["surname"].startswith("text in Latin letters")


def test_nicknames_get_a_level_only_where_the_matches_show_them():
    pairs = "william:bill robert:bob margaret:peggy richard:dick edward:ted mary:molly john:jack sarah:sally ann:nancy"
    short = dict(pair.split(":") for pair in f"{pairs} henry:hank charles:chuck elizabeth:betty helen:nell".split())
    draw = random.Random(1)
    everyone = people(draw, list(short), [things.word(draw) for _ in range(200)], size=500)

    def familiar(person):
        return written((short[person[0]] if draw.random() < 0.25 else person[0], *person[1:]))

    assert "nickname" in linkdb.link(*things.two_tables(draw, everyone, written, familiar)).model.fields[0].alike
    assert "nickname" not in linkdb.link(*things.two_tables(draw, everyone, written, written)).model.fields[0].alike


@pytest.mark.parametrize(("separator", "length"), [(" ", 3000), (";", 500)], ids=["description", "list"])
def test_long_values_are_linked(separator, length):
    draw = random.Random(1)
    words = [things.word(draw) for _ in range(20_000)]
    values = [draw.choices(words, k=length if n % 20 == 0 else 40) for n in range(250)]

    def edited(value):
        return {"text": separator.join(word for word in value if draw.random() < 0.8)}

    tables = things.two_tables(draw, values, lambda value: {"text": separator.join(value)}, edited)
    assert tables[0]["text"].str.len().max() > 6 * length
    assert things.errors(linkdb.link(*tables), *tables) == (0, 0)


def test_payments_are_linked_although_no_amount_or_date_agrees():
    tables = things.payments(1)
    run = linkdb.link(*tables)
    assert_few_errors(run, *tables, most=3)
    assert "less 0.03" in run.model.fields[1].alike


def test_two_editions_of_one_title_stay_apart():
    records = things.citations(1, slips=0.25)
    run = linkdb.dedupe(records.drop(columns="entity"))
    clusters = records["id"].map(dict(run.clusters.select("id, cluster").fetchall()))
    assert "editions" in run.summary.lookalikes
    assert len(set(zip(clusters, records["entity"], strict=True))) <= min(clusters.nunique(), 90) + 5


def test_a_cluster_of_hundreds_is_one_although_its_title_is_common():
    draw = random.Random(1)
    employers = [(f"{things.word(draw)} {draw.choice(things.TRADES)}", things.word(draw)) for _ in range(150)]
    staff = [0] * 300 + [n for n in range(1, 150) for _ in range(draw.randint(1, 4))]
    rows = [
        {
            "id": n,
            "employer": things.mistyped(draw, employers[k][0] + draw.choice(["", "", " Ltd"]), 0.3),
            "town": employers[k][1],
        }
        for n, k in enumerate(staff)
    ]
    clusters = dict(linkdb.dedupe(pd.DataFrame(rows)).clusters.select("id, cluster").fetchall())
    assert Counter(clusters.values()).most_common(1) == [(clusters[0], 300)]


def test_no_word_is_learned_from_under_ten_matches_and_no_number_at_all():
    def pairs(left, right, times):
        return [(frozenset(f"{left} x{n}".split()), frozenset(f"{right} x{n}".split())) for n in range(times)]

    assert spellings_in(pairs("road", "rd", 10) + pairs("wynd", "wd", 9) + pairs("7", "8", 30)) == {"rd": "road"}


def test_a_word_that_is_often_left_out_stays_if_it_tells_things_apart():
    draw, pairs = random.Random(1), []
    for n in range(300):
        colour = draw.choice(["red", "blue", "green"])
        right = {f"x{n}", draw.choice([colour, colour, f"y{n}"]), draw.choice(["new", f"z{n}"])}
        pairs.append((frozenset({f"x{n}", colour}), frozenset(right)))
    assert spellings_in(pairs) == {"new": ""}
