"""Settings under which Spark is quick on small tables, and tables on which to compare it and scripts with DuckDB."""

import datetime
import random
import string

import pandas as pd

JAVA = (
    *("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m"),
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"),
    *("-XX:+UseSerialGC", "-Xms2g", "-XX:MetaspaceSize=512m"),
    *("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages"),  # only Linux has them
)
QUICK = {
    "spark.broadcast.blockSize": "64k",
    "spark.broadcast.compress": "false",
    "spark.buffer.pageSize": "256k",  # or each sort and aggregate would clear 64MB
    "spark.driver.extraJavaOptions": " ".join(JAVA),
    "spark.driver.memory": "2g",
    "spark.log.level": "OFF",
    "spark.sql.adaptive.enabled": "false",
    "spark.shuffle.compress": "false",
    "spark.sql.codegen.cache.maxEntries": "5000",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.ui.explainMode": "simple",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


def named_people(copies, seed=2):
    """One of each of 120 couples in each of several tables, with typing errors, and accents that come and go."""
    draw = random.Random(seed)
    sounds = ["an", "bé", "cho", "dü", "el", "fa", "gri", "ho", "ist", "jo", "ka", "lø", "mar", "ne"]

    def name():
        return "".join(draw.choices(sounds, k=3)).title()

    def person():
        return name(), f"N{draw.randrange(10**6)}", draw.randrange(25_000)

    homes = [(name(), f"K{draw.randrange(9000)}") for _ in range(120)]
    couples = [[(*person(), *home) for _ in "ab"] for home in homes]

    def typed(name):
        at = draw.randrange(1, len(name) - 2)
        swapped, plain = name[:at] + name[at + 1] + name[at] + name[at + 2 :], name.replace("é", "e").replace("ü", "u")
        return draw.choice([name, name, name.upper(), swapped, plain, name[:-2]])

    def record(forename, number, day, surname, postcode):
        return {
            "forename": typed(forename),
            "nhs_number": number,
            "surname": "Unknown" if draw.random() < 0.08 else surname,
            "dob": str(datetime.date(1940, 1, 2) + datetime.timedelta(day + (draw.random() < 0.15))),
            "postcode": postcode if draw.random() < 0.9 else draw.choice(homes)[1],
        }

    return [
        [{"id": 1000 * copy + n, **record(*couple[draw.random() < 0.2])} for n, couple in enumerate(couples)]
        for copy in range(copies)
    ]


def tables(seed, size=120, missing=0.0, doctors=3):
    """The right table writes the day first. Areas and doctors lie within regions."""
    draw = random.Random(seed)
    names = ["".join(draw.choices(string.ascii_lowercase + "é", k=6)) for _ in range(size // 2)]

    def person():
        region, first, last = draw.randrange(4), *draw.sample(names, 2)
        return {
            "first": first,
            "last": last,
            "whole": f"{first} {draw.choice(names)} {last}",
            "born": datetime.date(1950, 1, 1) + datetime.timedelta(draw.randrange(900)),
            "height": f"{draw.gauss(170, 10):.1f}",
            "email": f"{first}.{last}@{draw.choice('ab')}.org",
            "drugs": ";".join(draw.sample(names[:12], 2)),
            "place": f"{draw.uniform(51, 52):.3f}, {draw.uniform(-1, 0):.3f}",
            "region": f"R{region}",
            "area": f"A{region}{draw.randrange(4)}",
            "doctor": f"D{region}{draw.randrange(doctors)}",
            "sex": draw.choice("12"),
        }

    def record(number, true, form):
        row = {
            key: draw.choice([person()[key], value]) if draw.random() < 0.08 else value for key, value in true.items()
        }
        row["born"] = (row["born"] + datetime.timedelta(draw.choice([0] * 9 + [1, -2]))).strftime(form)
        row["first"] = row["first"][: draw.choice([6] * 9 + [5, 1])]
        row["whole"] = f"{row['first']} {true['whole'].split()[1]} {row['last']}"
        blanks = {key: draw.choice([None, "NA"]) for key in row if key != "whole" and draw.random() < missing}
        return {"id": number} | row | blanks

    people = [person() for _ in range(size * 5 // 4)]
    left = [record(n, each, "%Y-%m-%d") for n, each in enumerate(people[:size], 1)]
    right = [record(n, each, "%d/%m/%Y") for n, each in enumerate(people[-size:], 1001)]
    return pd.DataFrame(left), pd.DataFrame(right)
