"""Print actual and expected errors on made-up data unlike the sets that linkdb was tuned on. It gets no options.

usage: carry_over.py [SET...] [--scale 1] [--seed 0] [--save FOLDER]
"""

import argparse
import resource
import time
from collections import Counter
from datetime import date, timedelta
from math import comb
from pathlib import Path

import pandas as pd
from situations import SITUATIONS
from world import CYRILLIC, World

import linkdb


def historical(world, size):
    """Two censuses with no addresses and vague years of birth. One record in five has a partner."""
    people = [
        {key: person[key] for key in ("forename", "surname", "sex")}
        | {"year": person["born"].year - 130, "parish": person["town"], "trade": world.trade()}
        for person in world.people(int(0.9 * size))
    ]

    def write(person):
        drift = {"year": person["year"] + world.rng.choice([0] * 6 + [-2, -1, -1, 1, 1, 2])}
        return world.written(person | drift | ({"trade": world.trade()} if world.rng.random() < 0.15 else {}), 1.5)

    return world.overlapping(people, size // 10, write, write)


def households(world, size):
    """Large households, and one record in a hundred a duplicate."""
    return world.repeated(world.people(size, sizes=(2, 3, 4, 5, 6)), 0.01, world.written)


def small(world, size):
    """A tenth of the size of the others, and one record in five a duplicate."""
    return world.repeated(world.people(int(0.08 * size)), 0.2, world.written)


def cyrillic(world, size):
    """One record in five a duplicate, with names and places in another script."""
    world = World(world.rng.random(), CYRILLIC)
    return world.repeated(world.people(int(0.8 * size)), 0.2, world.written)


def payments(world, size):
    """A ledger and a bank statement, which cuts the memo short, takes fees, and books some days later."""
    rng, made = world.rng, []
    for _ in range(int(0.55 * size)):
        amount = rng.choice([20, 50, 100, 250]) if rng.random() < 0.2 else rng.lognormvariate(4.5, 1.2)
        memo = f"{world.surname()} {world.trade()} invoice {rng.randint(100, 9_999)}"
        made.append({"memo": memo, "amount": amount, "date": date(2024, 1, 1) + timedelta(rng.randrange(365))})

    def ledger(payment):
        return payment | {"amount": f"{payment['amount']:.2f}"}

    def bank(payment):
        payee, trade, _, number = payment["memo"].upper().split()
        memo = rng.choice([payment["memo"], payment["memo"][:16], f"{payee} {number}", f"TFR {number} {payee} {trade}"])
        amount = payment["amount"] * (1 - rng.uniform(0, 0.03) * (rng.random() < 0.4))
        lag = timedelta(rng.choice([0, 1, 1, 2, 2, 3, 4, 7]))
        return ledger({"memo": memo, "amount": amount, "date": payment["date"] + lag})

    return world.overlapping(made, int(0.45 * size), ledger, bank)


def contacts(world, size):
    """Two lists of customers, with emails, lists of interests, and coordinates that are some tens of metres out."""
    rng, people, towns = world.rng, [], {}
    for person in world.people(int(0.65 * size)):
        centre = towns.setdefault(person["town"], (rng.uniform(50, 56), rng.uniform(-4, 1)))
        people.append(
            {key: person[key] for key in ("forename", "surname")}
            | {
                "email": f"{person['forename'][0]}{person['surname']}{rng.randint(1, 99)}".lower(),
                "interests": sorted({world.trade() for _ in range(rng.randint(2, 5))}),
                "place": towns.setdefault(person["address"], [rng.gauss(degrees, 0.03) for degrees in centre]),
                "host": rng.choice("aaabbc"),
            }
        )

    def write(person):
        own, host = dict(person), person["host"] if rng.random() < 0.85 else rng.choice("abcd")
        del own["host"]
        own["email"] += f"@{host}mail.example"
        own["interests"] = "; ".join(rng.sample(own["interests"], len(own["interests"]))[: rng.choice([2, 3, 5, 5])])
        own["place"] = ", ".join(f"{rng.gauss(degrees, 0.0003):.5f}" for degrees in own["place"])
        return world.written(own, 2)

    return world.overlapping(people, int(0.35 * size), write, write)


def placeholder(world, size):
    """Twelve times the size of the others. Five records in six have the same address, and one in 20 is a duplicate."""
    nowhere = {"address": "No fixed abode", "town": "Unknown", "postcode": "ZZ99 3VZ"}
    (table,) = world.repeated(world.people(int(11.4 * size)), 0.05, world.written)
    table.loc[: 10 * size - 1, list(nowhere)] = list(nowhere.values())
    return (table,)


SETS = {
    make.__name__: make
    for make in (historical, households, small, cyrillic, payments, contacts, placeholder, *SITUATIONS)
}


def trial(tables, **options):
    """Run linkdb without the truth, and count its errors as pairs."""
    blind = [table.drop(columns="person") for table in tables]
    who = [dict(zip(table["id"], table["person"], strict=True)) for table in tables]
    if len(tables) == 1:
        run = linkdb.dedupe(*blind, **options)
        members = [(who[0][id_], cluster) for id_, cluster in run.clusters.fetchall()]
        groups = Counter(who[0].values()), Counter(cluster for _, cluster in members), Counter(members)
        true, found, right = (sum(comb(size, 2) for size in sizes.values()) for sizes in groups)
        largest = max(groups[1].values())
    else:
        run = linkdb.link(*blind, **options)
        links = [who[0][left] == who[1][right] for left, right, *_ in run.links.fetchall()]
        true = int(tables[0]["person"].isin(tables[1]["person"]).sum())
        found, right, largest = len(links), sum(links), 2
    return run, {"true": true, "false": found - right, "missed": true - right, "largest": largest}


def save(tables, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for table, name in zip(tables, ["records"] if len(tables) == 1 else "ab", strict=True):
        table.drop(columns="person").to_csv(folder / f"{name}.csv", index=False)
    truth = tables[0][["id", "person"]] if len(tables) == 1 else pd.merge(*tables, on="person")[["id_x", "id_y"]]
    truth.to_csv(folder / "truth.csv", index=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(SETS))
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="write the sets there, and run nothing")
    options = parser.parse_args()
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"no set is called {min(unknown)}")
    if not options.save:
        print(
            "| Set | Records | True pairs | False (expected) | Missed (expected) | Largest cluster | CPU s | Peak MB |"
        )
    for name in options.sets or SETS:
        tables = SETS[name](World(options.seed), int(10_000 * options.scale))
        if options.save:
            save(tables, options.save / name)
            continue
        start = time.process_time()
        run, counts = trial(tables)
        print(
            f"| {name} | {' × '.join(f'{len(table):,}' for table in tables)} | {counts['true']:,}"
            f" | {counts['false']:,} ({run.summary.expected_false:,.0f})"
            f" | {counts['missed']:,} ({run.summary.expected_missed:,.0f}) | {counts['largest']}"
            f" | {time.process_time() - start:.1f} | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
