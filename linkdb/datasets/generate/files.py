"""Write a generator's tables as files."""

import filecmp
import math
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np

from linkdb.datasets.generate import census, cohort, people
from linkdb.datasets.generate.draws import MISSING, Columns
from linkdb.engines.duck import connect
from linkdb.errors import InputError

KINDS = {"cohort": cohort, "census": census, "people": people}


def synth(
    kind: str, folder: str | Path, *, scale: float = 1.0, seed: int = 0, noise: float = 1.0, format: str = "csv"
) -> list[Path]:
    """Write the files a, b and truth (for a cohort, also a_identifiers and b_identifiers), and return their paths.

    `scale` multiplies the sizes and `noise` the error rates. A file with other contents is never replaced.

    >>> [path.name for path in linkdb.synth("census", "census-data", scale=0.02)]
    ['a.csv', 'b.csv', 'truth.csv']
    """
    _check(kind, scale, seed, noise, format)
    generate, labels = KINDS[kind].generate, KINDS[kind].LABELS
    folder = Path(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".synth-") as drafts:
            tables = generate(np.random.default_rng(seed), scale, noise)
            files = [_write(table, labels, Path(drafts, f"{name}.{format}")) for name, table in tables.items()]
            return _publish(files, folder)
    except (OSError, duckdb.IOException) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{folder}: cannot write there ({reason}). Choose another folder.") from error
    except MemoryError as error:
        raise InputError(f"scale: {scale} needs more memory than there is. Choose a smaller scale.") from error


def _check(kind: str, scale: object, seed: object, noise: object, format: str) -> None:
    if kind not in KINDS:
        raise InputError(f"kind: there is no generator called {kind!r}. Use {' or '.join(KINDS)}.")
    if format not in ("csv", "parquet"):
        raise InputError(f"format: cannot write {format!r}. Use csv or parquet.")
    if not (isinstance(scale, Real) and 0.001 <= float(scale) <= 1000):
        raise InputError(f"scale: cannot use {scale!r}. Give a number from 0.001 to 1000; 1 is the paper's size.")
    if not (isinstance(noise, Real) and 0 <= float(noise) < math.inf):
        raise InputError(f"noise: cannot use {noise!r}. Give a number, 0 or more; 1 is the paper's error rates.")
    if not (isinstance(seed, Integral) and int(seed) >= 0):
        raise InputError(f"seed: cannot use {seed!r}. Give a whole number, 0 or more.")


def _write(table: Columns, labels: dict[str, str], path: Path) -> Path:
    """`labels` holds the SQL that turns a column's integers into what the file shows."""
    columns = ", ".join(f"{labels.get(name, name)} as {name}" for name in table)
    # With one thread, Parquet's row groups, and so its bytes, are the same on every run.
    with connect(threads=1) as connection:
        with suppress(duckdb.InvalidInputException):  # refused in a notebook without ipywidgets
            connection.execute("set enable_progress_bar = false")
        connection.register("codes", table)
        connection.execute(
            f"copy (select {columns} from (select nullif(columns(*), {MISSING}) from codes)) to ?",
            [str(path.absolute())],
        )
    return path


def _publish(drafts: list[Path], folder: Path) -> list[Path]:
    """Move the files into the folder: all of them, or none if that would lose anything."""
    paths = [folder / draft.name for draft in drafts]
    for draft, path in zip(drafts, paths, strict=True):
        if path.exists() and not filecmp.cmp(draft, path, shallow=False):
            raise InputError(f"{path}: exists already, with other contents. Move it, or choose another folder.")
    for draft, path in zip(drafts, paths, strict=True):
        if not path.exists():
            draft.replace(path)
    return paths
