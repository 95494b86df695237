"""The two errors that linkdb raises on purpose."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

BREAKS_A_LINE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
USER = re.compile(r"(?<=://)\S*@")
PASSWORD_OPTION = re.compile(r"(?<=password=)(?:(?!::)[^&\s])+")


def without_password(text: str) -> str:
    """Any URL in it loses its user and its password."""
    return PASSWORD_OPTION.sub("***", USER.sub("", text))


class InputError(ValueError):
    """The input or the call is at fault. The message says where, what, and the remedy, in one line."""

    def __init__(self, fault: str, remedy: str = "") -> None:
        """The remedy is given apart where some callers need another."""
        message = without_password(f"{fault} {remedy}" if remedy else fault)
        super().__init__(BREAKS_A_LINE.sub(lambda found: ascii(found[0])[1:-1], message))
        self.fault, self.remedy = fault, remedy


class CheckFailed(Exception):
    """A run differs from the one that was expected, and nothing was written. `changes` has a sentence for each way.

    >>> linkdb.CheckFailed(["sex is no longer compared."]).changes
    ('sex is no longer compared.',)
    """

    def __init__(self, changes: Sequence[str]) -> None:
        super().__init__(changes)
        self.changes = tuple(changes)

    def __str__(self) -> str:
        advice = "Check the inputs. If the change is meant, run once without --expect."
        return "\n".join(
            ["This run is unlike the one expected, so nothing was written.", *map("- {}".format, self.changes), advice]
        )


@contextmanager
def advising(remedy: str) -> Iterator[None]:
    """For a command that lacks the option that an error would advise."""
    try:
        yield
    except InputError as error:
        if error.remedy:
            raise InputError(error.fault, remedy) from None
        raise


def cause(error: Exception) -> str:
    """The first line of a library's message, to quote in an InputError."""
    return str(error).strip().partition("\n")[0].rstrip(".!")
