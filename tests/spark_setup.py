"""Settings under which Spark starts quickly, and tables on which to compare it with DuckDB."""

import datetime
import random

QUICK = {
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
    "spark.driver.memory": "2g",
    "spark.log.level": "OFF",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.shuffle.partitions": "1",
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
