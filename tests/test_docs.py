"""The manual's Python and specs run, its links lead somewhere, and it names every command and option."""

import re
import tomllib

import pytest
from manual import PAGES, USER_PAGES, examples

import linkdb
from linkdb.cli.group import commands
from linkdb.model.spec import load_spec


@pytest.mark.parametrize(
    "page", [page for page in USER_PAGES if examples(page, "python", "toml")], ids=lambda page: page.name
)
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
    flags = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", manual))
    for name, command in commands.commands.items():
        assert callable(getattr(linkdb, name)) and f"linkdb {name}" in manual
        for option in (p for p in command.params if p.param_type_name == "option"):
            assert flags & set(option.opts), f"{name} {option.opts}"
