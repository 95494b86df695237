"""What the folders around a table's files say about it."""

import os
import re
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from linkdb.errors import InputError
from linkdb.stages.read.sources import PARQUET, is_a, split_source

NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
LOGS = {"a Delta Lake": "_delta_log", "an Iceberg": "metadata/*.metadata.json*", "a Hudi": ".hoodie"}
"""Tables that keep their removed rows on disk, and where each logs which files are current."""


def partitions(source: str | os.PathLike[str], file: Path) -> dict[str, str | None]:
    """The keys and values of folders such as `sex=F`, below the folder that was given or a glob's first wildcard."""
    path, _ = split_source(source)
    given = list(path.parts)
    if not os.path.lexists(path):
        given = list(takewhile(lambda name: not re.search(r"[*?[]", name), given))
    named = (folder.partition("=") for folder in file.parts[len(given) : -1])
    return {
        unquote(key): None if value == NULL_PARTITION else unquote(value)
        for key, equals, value in named
        if key and equals
    }


def check_not_versioned(source: str | os.PathLike[str], files: list[Path]) -> None:
    """A file that is named by itself is read, wherever it lies."""
    if files == [split_source(source)[0]]:
        return
    for folder in sorted({parent for file in files if is_a(file, PARQUET) for parent in file.absolute().parents}):
        for kind, log in LOGS.items():
            if any(folder.glob(log)):
                raise InputError(
                    f"{source}: {folder} is {kind} table, whose files also hold rows that were removed or replaced."
                    " Export its current rows as Parquet or, in Python, give them as a data frame."
                )
