"""Files that mislead a model of matches and strangers. Each set has about `size` records, in one table or two."""

from datetime import date, timedelta

HOME = ("address", "town", "postcode")


def headed(tables, *kept, **renamed):
    """The tables with only these columns, besides the id and the truth. A keyword gives a column another header."""
    return tuple(table[["id", "person", *renamed, *kept]].rename(columns=renamed) for table in tables)


def digits(world, count):
    return str(world.rng.randrange(10 ** (count - 1), 10**count))


def families(world, count, sizes):
    """A list of members for each of `count` households, which share a landline too."""
    made = []
    for _ in range(count):
        size, phone = world.rng.choice(sizes), "0" + digits(world, 9)
        made.append([person | {"phone": phone} for person in world.people(size, sizes=[size])])
    return made


def members(households):
    return [person for household in households for person in household]


def relative(world, person, sex, days_younger):
    """Someone else with the same surname and home."""
    return person | {"forename": world.forename[sex](), "sex": sex, "born": person["born"] + timedelta(days_younger)}


def spouse(world, person):
    return relative(world, person, "F" if person["sex"] == "M" else "M", round(world.rng.gauss(0, 1_200)))


def both_written(world, left, right):
    """Two tables, from pairs of a person's number and the person."""
    return tuple(world.table((who, world.written(person)) for who, person in side) for side in (left, right))


def row_numbers(world, size):
    """Each system numbers its own rows, in a column that is not the id. One record in four has a partner."""
    tables = world.overlapping(world.people(size * 7 // 8, sizes=[1]), size // 8, world.written, world.written)
    for table, prefix in zip(tables, "KT", strict=True):
        table["entry"] = table["id"]
        table["id"] = [f"{prefix}{number}" for number in world.rng.sample(range(10**6, 10**7), len(table))]
    return headed(tables, "entry", "town", forename="given_name", surname="family_name", born="date_of_birth")


def drifting_counter(world, size):
    """Two numbered copies of a roll. After the first tenth each leaves people out, so the numbers drift apart."""
    people, tables = world.people(size, sizes=[1]), []
    for share in (0.5, 0.4):
        listed = [who for who in range(len(people)) if who < len(people) / 10 or world.rng.random() < share]
        tables.append(world.table((who, world.written(people[who]) | {"serial": n}) for n, who in enumerate(listed, 1)))
    return headed(tables, "serial", "forename", "surname", "sex", born="birth_date")


def shared_number(world, size):
    """The id is a member's number in both tables, though 2% were issued anew. The other fields are weak."""
    people = [person | {"year": person["born"].year} for person in world.people(size * 7 // 10, sizes=[1])]
    numbers = world.rng.sample(range(10**7, 10**8), 2 * len(people))
    tables = world.overlapping(people, size * 3 // 10, world.written, world.written)
    for table, reissued in zip(tables, (0, 0.02), strict=True):
        table["id"] = [str(numbers[2 * int(who) + (world.rng.random() < reissued)]) for who in table["person"]]
    return headed(tables, "sex", year="birth_year", town="branch")


def anonymous(world, size):
    """One client in 12 comes once and gives no name, and the clerk fills in dummies. Some others give no phone."""
    rng, people = world.rng, members(families(world, size * 3 // 4, sizes=[1]))
    records = []
    for who, person in enumerate(people):
        if rng.random() < 1 / 12:
            forename, surname = rng.choice([("Anon", "Anon"), ("Anon", "Anon"), ("Name", "Withheld")])
            dummies = {"forename": forename, "surname": surname, "phone": "0000000000", "postcode": "XX1 1XX"}
            records.append((who, person | dummies))
            continue
        for _ in range(rng.choice([1, 1, 1, 1, 2, 3])):
            records.append((who, world.written(person) | ({"phone": "1111111111"} if rng.random() < 0.08 else {})))
    return headed([world.table(records)], "sex", "postcode", "phone", forename="first", surname="last", born="dob")


def questionnaire(world, size):
    """Two waves of a survey, with 60 five-point answers that say nothing about who gave them."""
    shares = {f"item_{n:02}": [world.rng.uniform(1, 4) for _ in range(5)] for n in range(1, 61)}

    def write(person):
        return world.written(person) | {item: world.rng.choices("12345", share)[0] for item, share in shares.items()}

    tables = world.overlapping(world.people(size * 17 // 20, sizes=[1]), size * 3 // 20, write, write)
    return headed(tables, "forename", "surname", "postcode", *shares, born="birthdate")


def measurements(world, size):
    """Blood samples, with 28 results that say nothing about who gave them. One in four is a person's repeat."""
    means = {f"assay_{n}": world.rng.uniform(2, 150) for n in range(1, 29)}

    def write(person):
        results = {assay: f"{world.rng.gauss(mean, mean / 6):.2f}" for assay, mean in means.items()}
        return world.written(person) | results

    tables = world.repeated(world.people(size * 3 // 4, sizes=[1]), 0.25, write)
    return headed(tables, "sex", *means, forename="first_name", surname="last_name", born="dob")


def visits(world, size):
    """Four columns describe the patient. Eight describe the visit, and most of those follow from its session."""
    rng, sessions = world.rng, []
    doctors = [{"doctor": f"Dr {world.surname()}", "clinic": f"{world.trade()} unit"} for _ in range(25)]
    for _ in range(size // 6):
        day = date(2022, 1, 3) + timedelta(rng.randrange(700))
        booking = {"seen_on": day, "weekday": f"{day:%a}", "room": f"R{rng.randint(1, 40)}", "nurse": world.surname()}
        sessions.append(rng.choice(doctors) | booking)

    def write(person):
        return world.written(person) | rng.choice(sessions) | {"reason": world.trade(), "minutes": rng.randint(5, 50)}

    tables = world.repeated(world.people(size * 3 // 5, sizes=[1]), 0.4, write)
    return headed(tables, "forename", "surname", "postcode", *sessions[0], "reason", "minutes", born="birth_date")


def regular(world, size):
    """One person has a seventh of the records. Of the others, one in six has a second."""
    people = world.people(size * 3 // 4, sizes=[1])
    counts = [size // 7, *(world.rng.choice([1, 1, 1, 1, 1, 2]) for _ in people[1:])]
    table = world.table((who, world.written(people[who], 0.6)) for who, n in enumerate(counts) for _ in range(n))
    return headed([table], "forename", "surname", "sex", "address", "postcode", born="date_of_birth")


def later_occupants(world, size):
    """A utility's account holders, years apart. Two homes in five have changed hands, and kept their meter."""
    earlier = [person | {"meter": "M" + digits(world, 7)} for person in world.people(size // 2, sizes=[1])]
    later = []
    for who, (person, newcomer) in enumerate(zip(earlier, world.people(len(earlier), sizes=[1]), strict=True)):
        moved_in = newcomer | {key: person[key] for key in (*HOME, "meter")}
        later.append((len(earlier) + who, moved_in) if world.rng.random() < 0.4 else (who, person))
    tables = both_written(world, enumerate(earlier), later)
    return headed(tables, "town", "postcode", "meter", "forename", "surname", address="supply_address", born="dob")


def relatives(world, size):
    """The other table has the person, or else a spouse, a son of the same name, or a stranger."""
    rng, people, others = world.rng, world.people(size // 2, sizes=[1]), []
    for who, person in enumerate(people):
        draw, other = rng.random(), len(people) + who
        if draw < 0.5:
            others.append((who, person))
        elif draw < 0.7:
            others.append((other, spouse(world, person)))
        elif person["sex"] == "M":
            others.append((other, person | {"born": person["born"] + timedelta(rng.randint(7_500, 14_000))}))
        else:
            others.append((other, world.people(1)[0]))
    tables = both_written(world, enumerate(people), others)
    return headed(tables, "born", "postcode", forename="given", surname="family", sex="gender", address="street")


def couples(world, size):
    """Two customers in three live with a spouse who is one too. A third of the records lack the tax number."""
    people = []
    for (person,) in families(world, size // 2, sizes=[1]):
        people += [person, spouse(world, person)][: world.rng.randint(1, 2)]
    people = [person | {"tax_number": digits(world, 9)} for person in people]

    def write(person):
        return world.written(person) | ({"tax_number": None} if world.rng.random() < 1 / 3 else {})

    tables = world.repeated(people, 0.25, write)
    return headed(tables, "tax_number", "forename", "surname", "sex", "address", "postcode", "phone", born="dob")


def twins(world, size):
    """A register of children, in which one birth in eight is of twins, and one record in eight a duplicate."""
    rng, children = world.rng, []
    for person in world.people(size * 7 // 9, sizes=[1]):
        child = person | {"born": date(2012, 1, 1) + timedelta(rng.randrange(3_650))}
        twin = relative(world, child, rng.choice("FM"), 0)
        children += [child, twin] if rng.random() < 1 / 8 and twin["forename"] != child["forename"] else [child]
    tables = world.repeated(children, 1 / 8, world.written)
    return headed(tables, "surname", "sex", "address", "postcode", forename="first_name", born="birth_date")


def nameless_households(world, size):
    """Only the birth date and sex tell housemates apart. One record in six is a duplicate."""
    tables = world.repeated(members(families(world, size * 3 // 10, sizes=[1, 2, 3, 3, 5])), 1 / 6, world.written)
    return headed(tables, "sex", "address", "postcode", born="date_of_birth", phone="landline", town="district")


def households_with_ages(world, size):
    """Households with an age for a birth date, which is a year more in some records. One in seven is a duplicate."""

    def write(person):
        return world.written(person | {"age": 2012 - person["born"].year + (world.rng.random() < 0.2)})

    tables = world.repeated(world.people(size * 6 // 7, sizes=[1, 2, 2, 4, 5]), 1 / 7, write)
    return headed(tables, "age", "sex", "address", "town", "postcode", forename="given_name", surname="family_name")


def mailing_list(world, size):
    """Only the forename tells housemates apart. One record in five is a duplicate."""
    tables = world.repeated(world.people(size * 4 // 5, sizes=[1, 1, 1, 2, 2, 3]), 0.2, world.written)
    return headed(tables, forename="FirstName", surname="LastName", address="Address1", town="City", postcode="Zip")


def stray_days(world, size):
    """A birth date in three columns. A few of the duplicates have 71 for the 17th, or 81 for the 18th."""
    rng, records = world.rng, []
    for who, person in enumerate(world.people(size * 5 // 6, sizes=[1])):
        for copy in range(1 + (rng.random() < 0.2)):
            record = world.written(person, 0.5)
            if born := record["born"]:
                reversed_day = copy and born.day in (17, 18) and rng.random() < 0.4
                day = str(born.day)[::-1] if reversed_day else str(born.day)
                record |= {"birth_year": str(born.year), "birth_month": str(born.month), "birth_day": day}
            records.append((who, record))
    return headed([world.table(records)], "forename", "surname", "birth_year", "birth_month", "birth_day", "town")


def short_names(world, size):
    """One person in five is of a community with a dozen forenames and a dozen surnames, short and much alike."""
    rng, people = world.rng, world.people(size * 5 // 6, sizes=[1])
    forenames = [start + end for start in ("J", "M", "Y") for end in ("in", "un", "ing", "an")]
    surnames = [start + end for start in ("L", "H", "W") for end in ("i", "u", "iu", "ang")]
    towns = [world.town() for _ in range(3)]
    for person in people[::5]:
        person |= {"forename": rng.choice(forenames), "surname": rng.choice(surnames), "town": rng.choice(towns)}
    tables = world.repeated(people, 1 / 6, world.written)
    return headed(tables, "surname", "sex", "town", forename="given_name", born="birth_date")


SITUATIONS = (
    *(row_numbers, drifting_counter, shared_number, anonymous, questionnaire, measurements, visits, regular),
    *(later_occupants, relatives, couples, twins, nameless_households, households_with_ages, mailing_list),
    *(stray_days, short_names),
)
