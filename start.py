"""Set up linkdb in .venv, then run it. This needs only Python 3.15 or later.

python3 start.py demo     or any other linkdb command
python3 start.py test     the tests; further arguments go to pytest
python3 start.py lint     ruff on all code, and mypy on the source
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    """Install the checkout, unless it already is, with these requirements."""
    receipt, wanted = VENV / f"installed{extras}", f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text()}"
    # An editable install finds the templates through a symlink, which some checkouts cannot hold.
    editable = ["--editable"] if (ROOT / "linkdb" / "sql_templates").is_dir() else []
    if editable and receipt.exists() and receipt.read_text() == wanted:
        return
    print(f"Installing linkdb in {VENV}", file=sys.stderr)
    made_by_this_python = VENV / f"python{sys.version_info.major}.{sys.version_info.minor}"
    if not made_by_this_python.exists():
        venv.create(VENV, clear=True, with_pip=True)
        made_by_this_python.touch()
    options = "--quiet", "--disable-pip-version-check", "--no-compile"  # most of the libraries' modules are never used
    run("python", "-m", "pip", "install", *options, *editable, f"{ROOT}{extras}")
    receipt.write_text(wanted)


def run(program: str, *arguments: str, folder: Path | None = None) -> None:
    if status := subprocess.call([BIN / program, *arguments], cwd=folder):
        sys.exit(status)


def main(command: str = "--help", *arguments: str) -> None:
    if command == "test":
        install("[test]")
        # In their own order, Spark's few slow tests start early and do not hold up the end.
        side_by_side = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
        run("pytest", *side_by_side, *arguments, folder=ROOT)
    elif command == "lint":
        install("[test,lint]")
        run("ruff", "check", folder=ROOT)
        run("ruff", "format", "--check", folder=ROOT)
        run("mypy", folder=ROOT)
    else:
        install("")
        run("linkdb", command, *arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit("linkdb needs Python 3.15 or later.")
    main(*sys.argv[1:])
