"""Time, memory and errors of `linkdb link` on company names alone, at two sizes: python benchmarks/firms.py"""

import csv
import json
import os
import random
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

SIZES = [(10_000, 100_000), (100_000, 1_000_000)]
FOUNDERS = 20_000
SYLLABLES = [start + vowel + end for start in "bcdfghklmnprstvw" for vowel in "aeiou" for end in ("", "n", "r", "l")]
TRADES = ["Bakery", "Haulage", "Joinery", "Textiles", "Software", "Catering", "Printing", "Holdings", "Glazing"]
SHORT = {"Brothers": "Bros", "Manufacturing": "Mfg", "&": "and"}


def names(draw: random.Random, count: int) -> list[str]:
    """Founders' names follow Zipf's law, and are the same at every size. So each word grows commoner with the table."""
    founders = ["".join(draw.choices(SYLLABLES, k=draw.choice([2, 2, 3]))).title() for _ in range(FOUNDERS)]
    totals = list(accumulate(1 / (rank + 10) for rank in range(FOUNDERS)))
    made: dict[str, None] = {}
    while len(made) < count:
        owners = " & ".join(draw.choices(founders, cum_weights=totals, k=draw.randint(1, 2)))
        made[f"{owners} {draw.choice(TRADES)}{draw.choice(['', '', ' Brothers', ' Manufacturing'])}"] = None
    return draw.sample(list(made), count)


def in_ledger(draw: random.Random, name: str) -> str:
    text = " ".join(SHORT.get(word, word) if draw.random() < 0.5 else word for word in name.split())
    lost = draw.randrange(1, len(text)) if draw.random() < 0.05 else len(text)
    return text[:lost] + text[lost + 1 :] + draw.choice(["", " Ltd"])


def measure(folder: Path, left: int, right: int) -> str:
    """Half of the ledger's firms are in the register."""
    draw = random.Random(1)
    firms = list(enumerate(names(draw, left // 2 + right)))
    ledger = [(id, in_ledger(draw, name)) for id, name in firms[:left]]
    register = [(id, f"{name} {draw.choice(['Limited', 'PLC'])}".upper()) for id, name in firms[left // 2 :]]
    for file, rows in (("a.csv", ledger), ("b.csv", register)):
        with (folder / file).open("w", newline="") as opened:
            csv.writer(opened).writerows([("id", "name"), *rows])

    command = [sys.executable, "-m", "linkdb", "link", "a.csv", "b.csv", "--spec", "spec.toml", "--json"]
    (folder / "spec.toml").write_text('id = "id"\n[fields.name]\n')  # or the shared id would be evidence
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    seconds, summary = time.perf_counter() - began, json.loads(printed)
    with (folder / "links.csv").open() as links:
        true = sum(link["left_id"] == link["right_id"] for link in csv.DictReader(links))
    return (
        f"| {left:,} × {right:,} | {seconds:.1f} | {usage.ru_maxrss / 1024:,.0f}"
        f" | {summary['links'] - true:,} ({summary['expected_false']:,.0f})"
        f" | {left // 2 - true:,} ({summary['expected_missed']:,.0f}) |"
    )


if __name__ == "__main__":
    print("| Records | Seconds | Peak MB | False (expected) | Missed (expected) |")
    print("|---" * 5 + "|")
    for size in SIZES:
        with TemporaryDirectory() as folder:
            print(measure(Path(folder), *size), flush=True)
