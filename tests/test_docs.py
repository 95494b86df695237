"""The manual's examples run, its links lead somewhere, and it names every command and option."""

import re
import tomllib
from pathlib import Path

import pytest

import linkdb
from linkdb.cli import commands
from linkdb.model.spec import load_spec

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES if p.name != "architecture.md"], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in examples(page, "python"):
        exec(code, names)
    for text in examples(page, "toml"):
        assert load_spec(tomllib.loads(text)) != load_spec(None)


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (page, anchor)


def test_every_command_has_a_function_and_is_documented_with_its_options():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name, command in commands.commands.items():
        assert callable(getattr(linkdb, name)) and f"linkdb {name}" in manual
        for option in (p for p in command.params if p.param_type_name == "option"):
            assert any(flag in manual for flag in option.opts), f"{name} {option.opts}"
