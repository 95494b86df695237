"""Other databases, through ADBC. They only give and take rows: the linkage runs in DuckDB."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Self
from urllib.parse import unquote

lazy import adbc_driver_manager
lazy import adbc_driver_postgresql.dbapi

from linkdb.errors import InputError, cause, without_password

URL = re.compile(
    r"""(?P<url>
        postgres(ql)?://
        ([^:@/\s]*(:[^@/\s]*)?@)?                 # the user
        (,?(\[[\w:.%]+\]|[\w.%-]*+)(:\d+)?)+      # the hosts
        (/[^?:@\s]*)?                             # the database
        (\?\S*?)?                                 # the options
    )(::(?P<part>.*))?""",
    re.VERBOSE | re.DOTALL,
)
"""Stricter than libpq, which would take the rest of a password after an @ or a / for a host, and look it up."""


def is_url(thing: object) -> bool:
    return isinstance(thing, str) and thing.startswith(("postgresql://", "postgres://"))


def is_adbc(connection: object) -> bool:
    return any(kind.__module__ == "adbc_driver_manager.dbapi" for kind in type(connection).__mro__)


@dataclass(frozen=True)
class Database:
    """One that linkdb connects to by its URL, or the caller's own connection."""

    label: str
    url: str | None = field(default=None, repr=False)
    connection: Any = None

    @classmethod
    def at(cls, text: str) -> tuple[Self, str]:
        """The database of a URL, and what follows its `::`."""
        if not (found := URL.fullmatch(text.strip())):
            raise InputError(
                "A database's URL cannot be read. Write it as postgresql://user:password@host:5432/database::name,"
                " with any @, / or space in the password as %40, %2F or %20."
            )
        return cls(without_password(text), found["url"]), (found["part"] or "").strip()

    @contextmanager
    def connected(self, failure: str, remedy: str) -> Iterator[Any]:
        """A connection, in a transaction. The database's errors become `failure`, such as "cannot be read"."""
        if self.url and not find_spec("adbc_driver_postgresql"):
            raise InputError(f"{self.label} needs a library that is missing. Run: pip install 'linkdb[postgres]'")
        try:
            if self.url:
                with adbc_driver_postgresql.dbapi.connect(self.url) as connection:
                    yield connection
            else:
                yield self.connection
        except (adbc_driver_manager.Error, OSError) as error:
            if self.connection and not is_autocommit(self.connection):
                remedy += " The connection's open transaction may be lost, so roll it back."
            raise InputError(f"{self.label} {failure}: {self._reason(error)}. {remedy}") from None

    def _reason(self, error: Exception) -> str:
        """The driver's words, which may quote a password that it could not decode."""
        reason = re.sub(r"^[A-Z_]+: (\[\w+\] )?", "", cause(error))
        for password in re.findall(r"(?:://[^:@/]*:(?=[^@/]*@)|password=)([^@\s]+)", self.url or ""):
            for secret in (password, unquote(password), password.partition("&")[0]):
                reason = reason.replace(secret, "***") if secret else reason
        return reason


@contextmanager
def committing(connection: Any) -> Iterator[None]:
    """One transaction, even on a connection that commits each statement."""
    own, autocommit = connection.adbc_connection, is_autocommit(connection)
    if autocommit:
        own.set_autocommit(False)
    try:
        yield
        own.commit()
    except BaseException:
        with suppress(adbc_driver_manager.Error):  # the server has rolled back a connection that was cut
            own.rollback()
        raise
    finally:
        if autocommit:
            own.set_autocommit(True)


def execute(connection: Any, sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)


def is_autocommit(connection: Any) -> bool:
    return bool(connection.adbc_connection.get_option("adbc.connection.autocommit") == "true")


def is_postgresql(connection: Any) -> bool:
    return bool(connection.adbc_get_info()["vendor_name"] == "PostgreSQL")
