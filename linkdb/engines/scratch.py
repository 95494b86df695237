"""The temporary folder. Records may spill there, so no other is taken in its place when it fails."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from linkdb.errors import InputError

FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def private_folder() -> Path:
    """A new folder that only the user can read. Left alone, `tempfile` would try others, down to the working one."""
    root = os.getenv("TMPDIR") or os.getenv("TEMP") or os.getenv("TMP") or tempfile.tempdir or "/tmp"
    try:
        return Path(tempfile.mkdtemp(prefix="linkdb-", dir=root))
    except OSError as error:
        raise InputError(
            f"The temporary folder {root} cannot be written: {error.strerror}. Set TMPDIR to a folder that can."
        ) from None


@contextmanager
def needing_room(folder: Path) -> Iterator[None]:
    """Blame the temporary folder, and no input or output, if a write to this private folder fails."""
    no_room = InputError(f"The temporary folder {folder.parent} has no room for the work. Make room, or set TMPDIR.")
    try:
        yield
    except OSError as error:
        if error.errno in FULL:
            raise no_room from None
        raise
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        # DuckDB stops spilling at 90% of the free space, and calls that a lack of memory.
        if folder.name in str(error) or "max_temp_directory_size" in str(error):
            raise no_room from None
        raise
