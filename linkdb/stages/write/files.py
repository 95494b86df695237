"""Outputs are written beside their place and moved there whole, so a failure leaves the earlier files as they were."""

import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from linkdb.engines.scratch import needing_room, private_folder
from linkdb.errors import InputError, cause
from linkdb.stages.read import locate
from linkdb.stages.write.database import log_of
from linkdb.stages.write.destinations import named_by
from linkdb.stages.write.replacing import may_replace
from linkdb.stages.write.workbook import check_library

STDOUT = "-"

Writer = Callable[[Path], object]
"""Writes one kind of output to the path that it is given."""


def text_writer(text: Callable[[], str]) -> Writer:
    return lambda path: path.write_text(text(), encoding="utf-8")


def input_files(*sources: object) -> list[Path]:
    """The files among a call's arguments, which no output may replace."""
    paths = (source for source in sources if isinstance(source, str | os.PathLike))
    return [file.absolute() for path in paths for file in locate(path)[0]]


def check_outputs(outputs: Iterable[str | Path], endings: Collection[str], inputs: Sequence[Path]) -> None:
    """Refuse an output that cannot be written, or that would replace something that is not linkdb's."""
    places = set()
    for output in outputs:
        if output == STDOUT and ".csv" in endings:
            continue
        if database := named_by(output):
            if ".duckdb" not in endings:
                raise InputError(
                    f"{output}: only a whole run can go to a database. Give a file that ends in {' or '.join(endings)}."
                )
            database.check()
            continue
        path = Path(output).expanduser()
        if path.suffix.lower() not in endings:
            raise InputError(f"{path}: this output must end in {' or '.join(endings)}, which picks what it holds.")
        if path.suffix.lower() == ".xlsx":
            check_library()
        with writing_to(path):
            fault = "is given as an output twice" if path.resolve() in places else _fault(path, inputs)
            if fault:
                raise InputError(f"{path} {fault}. Choose another output with -o.")
        places.add(path.resolve())


def _fault(path: Path, inputs: Sequence[Path]) -> str | None:
    if not path.parent.is_dir():
        return f"is in the folder {path.parent}, which does not exist"
    if not os.access(path.resolve().parent, os.W_OK):
        return "is in a folder that you cannot write to"
    if not path.exists():
        return None
    if not path.is_file():
        return "is a folder" if path.is_dir() else "is not an ordinary file"
    if any(source.exists() and path.samefile(source) for source in inputs):
        return "is an input, and would be lost"
    if not os.access(path, os.W_OK):
        return "is read-only"
    return None if may_replace(path) else "is in use, or holds something that linkdb did not make"


def save(outputs: Sequence[str | Path], writers: Mapping[str, Writer], inputs: Sequence[Path]) -> None:
    """Write each output with the writer for its ending. `-` prints what the writer for .csv writes."""
    check_outputs(outputs, writers, inputs)
    paths = [Path(output).expanduser() for output in outputs if output != STDOUT]
    write_whole({path: writers[path.suffix.lower()] for path in paths})
    if STDOUT in outputs:
        folder = private_folder()
        try:
            with needing_room(folder):
                writers[".csv"](draft := folder / "draft.csv")
            _print(draft)
        finally:
            shutil.rmtree(folder)


def write_whole(writers: Mapping[Path, Writer]) -> None:
    with ExitStack() as folders:
        drafts = {}
        for path, writer in writers.items():
            with writing_to(path):
                folder = folders.enter_context(TemporaryDirectory(prefix=".linkdb-", dir=path.resolve().parent))
                draft = drafts[path] = Path(folder, "draft" + path.suffix.lower())
                writer(draft)
                with draft.open("rb+") as file:
                    os.fsync(file)  # or a power cut could leave the new name on an empty file
                if path.exists():
                    shutil.copymode(path, draft)
        for path, draft in drafts.items():
            with writing_to(path):
                if draft.suffix == ".duckdb":
                    log_of(path).unlink(missing_ok=True)
                draft.replace(path.resolve())


@contextmanager
def writing_to(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        reason = getattr(error, "strerror", None) or cause(error).rpartition('": ')[2]
        raise InputError(f"{path} cannot be written: {reason}. Make room, or choose another output.") from None


def _print(draft: Path) -> None:
    """Print a file as UTF-8 whatever the locale."""
    try:
        sys.stdout.flush()
        if hasattr(sys.stdout, "buffer"):
            with draft.open("rb") as links:
                shutil.copyfileobj(links, sys.stdout.buffer)
        else:
            sys.stdout.write(draft.read_text("utf-8"))
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has all that it wants
            raise InputError(f"The output cannot be printed: {error.strerror}. Choose another output.") from None
