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


def assert_deduplicated(records):
    run = linkdb.dedupe(records.drop(columns="entity"), id="id")
    assert run.summary.links > 60 and sum(things.cluster_errors(run, records)) <= 3


@pytest.mark.parametrize(
    "flats",
    [
        ["Flat 2, 3", "Flat 3, 2", "Flat 2, 2", "Flat 3, 3"],
        ["75", "Flat A, 75", "Flat B, 75", "Top Flat, 75", "Basement Flat, 75"],
    ],
    ids=["numbers in order", "with and without a flat"],
)
def test_the_homes_of_one_building_are_no_duplicates(flats):
    draw = random.Random(1)
    homes = [(flat, street, f"K{n}") for n in range(70) for street in [things.word(draw)] for flat in flats]

    def written(home):
        flat, street, postcode = home
        return {
            "address": f"{flat} {things.mistyped(draw, street, 0.1)} {draw.choice(['Avenue', 'Ave'])}",
            "postcode": postcode,
        }

    assert_deduplicated(things.one_table(draw, homes, written))


def test_a_chains_branches_are_no_duplicates():
    draw = random.Random(1)
    names = [f"{things.word(draw)} {draw.choice(things.TRADES)}" for _ in range(205)]
    towns = [things.word(draw) for _ in range(40)]
    shops = [
        (name, draw.choice(towns), f"{draw.randint(1, 90)} {things.word(draw)} Road") for name in names + names[:5] * 19
    ]

    def written(shop):
        return {"name": things.mistyped(draw, shop[0], 0.1), "town": shop[1], "address": shop[2]}

    assert_deduplicated(things.one_table(draw, shops, written))


@pytest.mark.parametrize("columns", [["full_name"], ["forename", "surname"]])
def test_a_son_is_not_his_father_even_with_no_birth_dates(columns):
    draw, men = random.Random(1), []
    for n in range(300):
        man = draw.choice(["John", "Paul", "Mark", "Peter"]), things.word(draw), f"{n} {things.word(draw)} Road"
        men += [man, (man[0], f"{man[1]} Jr", man[2])][: 1 + (n % 4 == 0)]

    def written(man):
        names = {"full_name": f"{man[0]} {man[1]}", "forename": man[0], "surname": man[1]}
        return {column: names[column] for column in columns} | {"address": man[2]}

    assert_deduplicated(things.one_table(draw, men, written))


def test_words_that_only_look_like_variants_contrast():
    contrasts = {"Fund VII": "Fund VIII", "Flat A 12 Avenue": "Flat C 12 Ave", "MX350": "MX3500", "1.5 kg": "5.1 kg"}
    variants = {"Tower 3": "Tower III", "mx 350": "mx350", "Svcs": "Services", "Flat 2, 3 Way": "3 Way, Flat 2"}
    draw, pairs = random.Random(1), contrasts | variants
    owners = [f"{things.word(draw)} {things.word(draw)}" for _ in pairs]
    left, right = (
        pd.DataFrame({"id": list(pairs), "name": [f"{owner} {text}" for owner, text in zip(owners, side, strict=True)]})
        for side in (pairs, pairs.values())
    )
    fields = {"name": {"kind": "text", "levels": ["other_words 0.1", "contrasting_words 0.1"]}}
    run = linkdb.link(left, right, id="id", spec={"fields": fields})
    assert [id for id in pairs if run.explain(id, id).fields[0].level.startswith("contrasting")] == list(contrasts)


def test_one_customers_many_orders_teach_no_spelling():
    draw = random.Random(1)
    customers = [(things.word(draw), things.word(draw)) for _ in range(200)] + [("Kofi", "Kwarshie")] * 14
    left = pd.DataFrame(customers, columns=["forename", "surname"]).assign(
        order=[f"R{draw.getrandbits(30)}" for _ in customers]
    )
    run = linkdb.link(left, left.replace("Kwarshie", "Quarshie"), relation="one-to-one")
    assert run.summary.links == 214 and "arshie" not in run.model.to_json() + str(run.summary)


def test_a_long_value_without_words_takes_the_plain_levels():
    draw = random.Random(1)
    left = pd.DataFrame({"name": [things.word(draw, 60) for _ in range(100)] + ["x" * 20_000]})
    right = left.assign(name=[things.mistyped(draw, name, 0.3) for name in left["name"]])
    assert linkdb.link(left, right).summary.links >= 100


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
    assert run.model.fields[1].latin == ("consonants" if "Khaled" in spellings else True)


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
    assert "editions" in run.summary.lookalikes and sum(things.cluster_errors(run, records)) <= 0.05 * run.summary.links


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
