"""The progress line shows where someone can be watching, and clears itself."""

import os
import select
import subprocess
import sys
import time

import pytest

import linkdb
from linkdb import progress


@pytest.fixture(autouse=True)
def no_wait(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "TICK_SECONDS", 0.01)


def work(wanted=None):
    with progress.show_progress(wanted, lambda: 42.0) as report:
        report("Reading")
        time.sleep(0.3)


def test_a_terminal_sees_the_stages_and_then_a_clean_line(files, monkeypatch):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    monkeypatch.setattr(progress, "TICK_SECONDS", 0.05)
    with os.fdopen(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        linkdb.link(*files)
        shown = ""
        while select.select([screen], [], [], 0.1)[0]:
            shown += os.read(screen, 4096).decode()
    os.close(screen)
    *_, last, blank, after = shown.split("\r")
    assert "Preparing the fields" in shown and "\n" not in shown
    assert (blank, after) == (" " * len(last.rstrip()), "")


def test_a_notebook_sees_it_unless_it_is_turned_off(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    work(wanted=False)
    assert capsys.readouterr() == ("", "")
    work()
    assert "this step 42%" in "".join(capsys.readouterr())


def test_a_log_file_sees_nothing(capsys):
    work()
    assert capsys.readouterr() == ("", "")


NOTEBOOK = """
import sys, types
shell = types.SimpleNamespace(config={"IPKernelApp": {}})
sys.modules["IPython"] = ipython = types.ModuleType("IPython")
ipython.get_ipython = lambda: shell
sys.modules["ipywidgets"] = None
import linkdb
print(linkdb.link("a.csv", "b.csv").summary.links)
"""


def test_a_notebook_without_ipywidgets_can_link(files):
    assert subprocess.check_output([sys.executable, "-c", NOTEBOOK], text=True).strip() == "30"
