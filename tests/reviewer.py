"""What a reviewer does with the page, in Chromium."""

import csv
import json
import re
from pathlib import Path

import linkdb

COLUMNS = ("left_id", "right_id", "decision")


def embedded(run, **options):
    """Write review.html, and return its data."""
    linkdb.review(run, **options)
    return json.loads(re.search(r'type="application/json">(.*?)</script>', Path("review.html").read_text("utf-8"))[1])


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def open_record(page, left):
    page.locator("#queue button").filter(has=page.get_by_text(left, exact=True)).last.click()


def rows_of(path):
    """A saved file's rows, without the stamp of the data."""
    with Path(path).open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert tuple(header[:3]) == COLUMNS
    return [tuple(cell for name, cell in zip(header, row, strict=True) if name != "linkdb_data") for row in rows]


def saved(page, path="decisions.csv"):
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(path)
    return rows_of(path)


def sheet(path, *rows, others=()):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([(*COLUMNS, *others), *rows])
    return path


def load(page, path):
    page.evaluate("document.getElementById('message').textContent = ''")
    page.set_input_files("#file", path)
    page.locator("#message", has_text=Path(path).name).wait_for()
    return page.inner_text("#message")
