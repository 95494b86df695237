"""What the columns are taken for: roles, placeholders, and an id that two tables share."""

import random

import pandas as pd
import pytest
from carry_over import World, trial
from situations import anonymous, headed, regular, shared_number

import linkdb
from linkdb.engines import DuckDB
from linkdb.model.spec import ROLES, load_spec
from linkdb.stages.prepare import prepare
from linkdb.stages.read import read

ENGINE = DuckDB()
COLUMNS = {"forename": "forename", "surname": "surname", "sex": "sex", "born": "birth_date", "town": "place"}


def prepared(left, right):
    tables = (read(ENGINE, t.drop(columns="person"), side) for side, t in (("left", left), ("right", right)))
    return prepare(ENGINE, *tables, load_spec({}))


def roles(table):
    return {field.name: field.role for field in prepared(table, table).fields}


@pytest.fixture(scope="module")
def table():
    world = World(1)
    return world.table(enumerate(world.people(600, sizes=[1])))


@pytest.mark.parametrize(
    "headers",
    [
        ("First Name", "pt_lastname", "Gender", "DateOfBirth", "City"),
        ("Prénom", "Nom", "Sexe", "Date de naissance", "Commune"),
        ("Vorname", "Nachname", "Geschlecht", "Geburtsdatum", "Wohnort"),
        ("nombre", "apellidos", "sexo", "fecha_nacimiento", "municipio"),
        ("Imię", "Nazwisko", "Płeć", "Data urodzenia", "Miejscowość"),
        ("Имя", "Фамилия", "Пол", "Дата рождения", "Город"),
        ("名", "姓", "性別", "生年月日", "住所"),
    ],
    ids=["english", "french", "german", "spanish", "polish", "russian", "japanese"],
)
def test_headers_give_roles(table, headers):
    # Numbers for the sexes, and births within three years, leave the values with nothing to say.
    mute = table.assign(sex=["1", "2"] * 300, born=[f"{2001 + n % 3}{day[4:7]}-15" for n, day in enumerate(table.born)])
    (renamed,) = headed([mute], **dict(zip(COLUMNS, headers, strict=True)))
    assert roles(renamed) == dict(zip(headers, COLUMNS.values(), strict=True))


def test_values_give_roles_under_headers_that_say_nothing(table):
    rng = random.Random(1)
    known = ["Smith", "Jones", "Taylor", "Brown", "Garcia", "Novak", "Patel", "Nguyen"]
    (opaque,) = headed([table], forename="v1", surname="v2", sex="v3", born="v4", address="v5")
    opaque["v2"] = [rng.choice(known) if rng.random() < 0.3 else name for name in opaque["v2"]]
    opaque["v6"] = [f"user{n}@example.org" for n in rng.sample(range(9_000), len(table))]
    opaque["v7"] = [f"0{rng.randrange(100, 999)} {rng.randrange(10**6, 10**7)}" for _ in table.index]
    opaque["v8"] = [f"2021-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}" for _ in table.index]
    expected = ["forename", "surname", "sex", "birth_date", "place", "contact", "contact", "none"]
    assert roles(opaque) == {f"v{n}": role for n, role in enumerate(expected, 1)}


def test_a_relatives_name_has_no_role_and_a_firms_is_a_title(table):
    (firms,) = headed([table], "town", surname="name")
    assert roles(firms.assign(name=firms["name"] + " Trading Ltd")) == {"name": "title", "town": "place"}
    (people,) = headed([table], "born", surname="name")
    assert roles(people)["name"] == "full_name"
    (babies,) = headed([table], "born", forename="mother_first_name")
    assert roles(babies)["mother_first_name"] == "none"


def test_a_role_in_the_spec_stands_and_the_summary_shows_it(people):
    fields = {"dob": {"role": "none"}, "area": {"role": "place"}, "code": {"role": "personal_number"}, "sex": {}}
    run = linkdb.link(pd.DataFrame(people.left), pd.DataFrame(people.right), spec={"fields": fields})
    assert run.summary.roles == {"area": "place", "code": "personal_number", "sex": "sex"}
    assert [field.role for field in run.model.fields] == ["none", "place", "personal_number", "sex"]
    (line,) = (line for line in str(run.summary).splitlines() if line.startswith("Roles"))
    assert "area" in line and "place" in line and "dob" not in line


def test_an_unknown_role_is_refused_with_the_list_of_roles(files, refused, tmp_path):
    (tmp_path / "spec.toml").write_text('[fields.dob]\nrole = "birthday"\n')
    message = refused("link", *files, "--spec", "spec.toml")
    assert "field dob" in message and "birthday" in message and ", ".join(ROLES) in message


def test_placeholders_are_named_in_the_summary_and_kept_in_the_model_but_not_in_the_report():
    tables = anonymous(World(1), 1_000)
    run, counts = trial(tables)
    found = {field.name: field.placeholders for field in run.model.fields if field.placeholders}
    assert found.keys() == {"first", "last", "postcode", "phone"} and counts["false"] <= 3
    assert {"Anon", "Withheld"} == set(found["last"]) and "1111111111" in found["phone"]
    notes, report = run.summary.notes, run.report()
    for name, values in found.items():
        assert any(note.startswith(f"{name}: ") and note.endswith(f"missing: {', '.join(values)}.") for note in notes)
    assert "count as missing" in report
    assert not [value for value in ("Anon", "Withheld", "XX1 1XX", "1111111111") if value in report]

    # Too few records to show a placeholder of their own: the saved model knows it.
    (table,) = tables
    few = pd.concat([table[table["postcode"] == "XX1 1XX"].head(2), table[table["postcode"] != "XX1 1XX"].head(40)])
    again, _ = trial([few], model=run.model)
    levels = {field.field: field.level for field in again.explain(*few["id"].head(2)).fields}
    assert (levels["postcode"], levels["phone"]) == ("missing", "missing")


def test_one_persons_many_records_are_not_taken_for_placeholders():
    (table,) = regular(World(1), 1_000)
    run, counts = trial([table])
    assert not any(field.placeholders for field in run.model.fields)
    assert counts["largest"] == pytest.approx(table["person"].value_counts().iloc[0], rel=0.03)


def test_an_id_that_the_tables_share_is_evidence():
    run, counts = trial(shared_number(World(1), 800))
    assert "id" in run.summary.fields and counts["false"] + counts["missed"] <= 0.05 * counts["true"], counts


def test_ids_that_count_the_rows_or_that_no_field_confirms_are_not_evidence(table):
    def compared(left, right):
        return {field.name for field in prepared(left, right).fields}

    numbers = [str(number) for number in random.Random(1).sample(range(10**6), len(table))]
    assert "id" not in compared(table, table)
    assert "id" not in compared(table.assign(id=numbers), table.assign(id=numbers[::-1]))
    assert "id" in compared(table.assign(id=numbers), table.assign(id=numbers))
