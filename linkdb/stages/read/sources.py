"""Which files a path stands for."""

import glob
import hashlib
import os
from pathlib import Path

TEXT = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz")
PARQUET = (".parquet", ".pq")
JSON_LINES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")
WORKBOOK = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
STATISTICAL = (".dta", ".sav", ".zsav", ".sas7bdat", ".xpt")
DATABASE = (".duckdb", ".ddb", ".db")
ENDINGS = TEXT + PARQUET + JSON_LINES + WORKBOOK + STATISTICAL + DATABASE
NOT_DATA = (".", "_", "~$")
"""How the names start of hidden files, Spark's markers and Excel's locks."""


def is_a(path: Path, endings: tuple[str, ...]) -> bool:
    return path.name.lower().endswith(endings)


def split_source(source: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """The file, folder or glob, and the sheet, table or query that follows `::`."""
    place, part = os.fspath(source), ""
    if not os.path.lexists(os.path.expanduser(place)):  # noqa: PTH111 (Path raises on an unknown user)
        place, _, part = place.partition("::")
    return Path(os.path.expanduser(place)), part.strip() or None  # noqa: PTH111


def locate(source: str | os.PathLike[str]) -> tuple[list[Path], str | None]:
    """The files behind a file, folder or glob, in order, and what follows `::`."""
    path, part = split_source(source)
    if not os.fspath(source).partition("::")[0]:  # Path takes no name for the working folder
        found = []
    elif os.path.isdir(path):  # noqa: PTH112 (Path raises on a name that is too long)
        inside = (file for file in path.rglob("*") if is_a(file, ENDINGS))
        found = [file for file in inside if not any(n.startswith(NOT_DATA) for n in file.relative_to(path).parts)]
    elif os.path.lexists(path):
        found = [path]
    else:
        matches = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207 (the pattern may be absolute)
        found = [file for file in matches if not file.name.startswith("~$")]
    return sorted(file for file in found if file.is_file()), part


def sha256(files: list[Path]) -> str:
    """A file's digest or, for several, the digest of their digests."""
    digests = []
    for path in files:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()
