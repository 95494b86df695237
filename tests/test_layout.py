"""Imports run one way, and a command loads only what it uses."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import linkdb

PACKAGE = Path(linkdb.__file__).parent
STAGES = (
    "read",
    "prepare",
    "words",
    "score",
    "search",
    "fit",
    "pair",
    "blake",
    "resolve",
    "cluster",
    "people",
    "teach",
    "assess",
    "write",
)
LAYERS = [
    *("version", "errors", "terminal", "notebook", "progress", "model", "engines"),
    *(f"stages.{stage}" for stage in STAGES),
    *("stages", "runs", "evaluate", "present", "api", "datasets", "__init__", "cli", "__main__"),
]


def layer(module):
    return next(i for i, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}."))


def test_imports_run_one_way():
    for file in PACKAGE.rglob("*.py"):
        own = layer(".".join(file.relative_to(PACKAGE).with_suffix("").parts))
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                modules = [node.module]
            for package, _, used in (module.partition(".") for module in modules):
                assert package != "linkdb" or layer(used or "__init__") <= own, f"{file} imports {used}"


def test_templates_and_tests_are_in_folders_named_as_the_codes_are():
    root = Path(__file__).parents[1]
    for template in (root / "sql_templates").glob("*/*/"):
        assert (PACKAGE / template.relative_to(root / "sql_templates")).is_dir(), template
    for test in (root / "tests").glob("*/test_*.py"):
        assert (PACKAGE / test.parent.name).is_dir(), test


def test_every_template_is_used():
    templates = PACKAGE / "sql_templates"
    source = "".join(file.read_text("utf-8") for file in (*PACKAGE.rglob("*.py"), *templates.rglob("*.sql")))
    for template in templates.rglob("*.sql"):
        folder = template.parent.relative_to(templates).as_posix()
        is_named_by_a_value = f'"{folder}/{{' in source and f'"{template.stem}"' in source
        assert f"{folder}/{template.stem}" in source or is_named_by_a_value, template


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [("--help", {"duckdb", "pandas", "numpy", "jinja2"}), ("link a.csv b.csv", {"pandas", "sqlglot", "rich"})],
)
def test_a_command_imports_only_what_it_uses(files, command, unwanted):
    script = "import atexit, sys, linkdb.cli; atexit.register(lambda: print(*sys.modules)); linkdb.cli.main()"
    out = subprocess.check_output([sys.executable, "-c", script, *command.split()], text=True)
    loaded = set(out.splitlines()[-1].split())
    assert "click" in loaded and not loaded & unwanted


def test_every_public_name_loads():
    assert all(callable(getattr(linkdb, name)) for name in linkdb.__all__)
