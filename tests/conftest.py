"""Two small tables whose true links are known, and the command line run in process."""

import contextlib
import csv
import datetime
import random
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

import linkdb
from linkdb.cli import main

SLOWEST = """
    test_spark test_pairing test_search test_carry_over test_docs test_stored test_update test_robustness
    test_shell_examples test_report test_hidden_counts test_script test_free_text test_right_answers test_lookalikes
    test_fit test_machine test_review_decisions test_safety test_demo test_expected_errors test_values test_review
    test_levels test_level_kinds test_blake test_estimates test_clusters test_connection test_people test_checks
"""


def pytest_collection_modifyitems(items):
    """A worker takes a whole file at a time. If the slowest go first, the workers finish together."""
    places = {name: place for place, name in enumerate(SLOWEST.split())}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


def make_people():
    """Left records 1 to 30 are right records 101 to 130. The last five on each side have no partner."""
    draw = random.Random(1)
    people = [
        {
            "dob": str(datetime.date(1940, 1, 1) + datetime.timedelta(days=day)),
            "area": f"E{area}",
            "code": f"K{code}",
            "sex": draw.choice("FM"),
        }
        for day, area, code in zip(*(draw.sample(range(25_000), 40) for _ in range(3)), strict=True)
    ]
    left = [{"id": str(n), **person} for n, person in enumerate(people[:35], 1)]
    right = [{"id": str(n), **person} for n, person in enumerate(people[:30] + people[35:], 101)]
    draw.shuffle(right)
    return SimpleNamespace(left=left, right=right, truth=[(str(n), str(n + 100)) for n in range(1, 31)])


@pytest.fixture
def people():
    return make_people()


@pytest.fixture(scope="module")
def shared_people():
    return make_people()


def write_rows(name, rows, encoding="utf-8", **dialect):
    with Path(name).open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return name


@pytest.fixture
def write_csv(tmp_path, monkeypatch):
    """Write rows to a file in the working folder, which is a new one."""
    monkeypatch.chdir(tmp_path)
    return write_rows


@pytest.fixture
def files(people, write_csv):
    return write_csv("a.csv", people.left), write_csv("b.csv", people.right)


@pytest.fixture(scope="session")
def plain_run(tmp_path_factory):
    """`linkdb.link(*files)`, made once. A test may read and save it, but must record no finding in it."""
    people = make_people()
    with contextlib.chdir(tmp_path_factory.mktemp("plain")):
        return linkdb.link(write_rows("a.csv", people.left), write_rows("b.csv", people.right))


@pytest.fixture
def pairs():
    return lambda run: [(str(left), str(right)) for left, right, *_ in run.links.fetchall()]


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    handler = signal.getsignal(signal.SIGTERM)
    yield call
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def refused(cli):
    """Run a command that must fail with one line and change no file, and return that line."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    def call(*arguments):
        before, result = contents(), cli(*arguments)
        assert (result.status, result.out) == (2, "")
        assert result.err.startswith("Error: ") and result.err.count("\n") == 1
        assert contents() == before
        return result.err

    return call


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_page(browser):
    """Open a file with no network. The test fails if the page asks for anything, shows a dialog or has an error."""
    context, faults = browser.new_context(offline=True), []

    def open_(path):
        page, url = context.new_page(), Path(path).resolve().as_uri()
        page.on("request", lambda request: request.url.startswith((url, "blob:", "data:")) or faults.append(request))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(url)
        return page

    yield open_
    context.close()
    assert not faults
