"""The files of Stata, SPSS and SAS. They store dates as numbers, and each variable's format says what it counts."""

import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.errors import InputError, cause
from linkdb.stages.read.formats import library

Unit = Literal["ms", "s", "D", "week", "month", "quarter", "half"]


class Clock(NamedTuple):
    formats: str
    """A pattern for the formats that count in this way."""
    unit: Unit
    shows: Literal["date", "datetime", "time"]


class Package(NamedTuple):
    epoch: str
    clocks: tuple[Clock, ...]
    """The first that fits a format holds."""


# pyreadstat converts only the commonest formats, takes DTDATE's seconds for days, and fails on one date out of range.
STATA = Package(
    "1960-01-01",
    (
        Clock("%-?t?d.*", "D", "date"),
        Clock("%-?t[cC]HH:MM(:SS)?", "ms", "time"),
        Clock("%-?t[cC].*", "ms", "datetime"),
        Clock("%-?tw.*", "week", "date"),
        Clock("%-?tm.*", "month", "date"),
        Clock("%-?tq.*", "quarter", "date"),
        Clock("%-?th.*", "half", "date"),
    ),
)
SPSS = Package(
    "1582-10-14",
    (
        Clock("[AEJS]?DATE|QYR|MOYR|WKYR", "s", "date"),
        Clock("DATETIME|YMDHMS", "s", "datetime"),
        Clock("D?TIME", "s", "time"),
    ),
)
SAS = Package(
    "1960-01-01",
    (
        Clock(
            "DATE|DAY|DOWNAME|JULDAY|JULIAN|MONNAME|MONTH|MONYY|QTRR?|YEAR|YYMON|WEEK(DAY|[UVW])|(WEEK|WORD)DAT[EX]"
            "|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|YYWEEK[UVW]|(B|E|IS)8601DA|NLDATE[A-Z]*"
            "|[A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)|HDATE|HEBDATE|MINGUO|NENGO",
            "D",
            "date",
        ),
        Clock(
            "DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|(B|E|IS)8601(D[NTXZ]|LX)|NLDATM[A-Z]*"
            "|[A-Z]{3}DFDT",
            "s",
            "datetime",
        ),
        Clock("TIME|TIMEAMPM|TOD|HHMM|(B|E|IS)8601TM", "s", "time"),
    ),
)
READERS = {
    ".dta": ("read_dta", STATA),
    ".sav": ("read_sav", SPSS),
    ".zsav": ("read_sav", SPSS),
    ".sas7bdat": ("read_sas7bdat", SAS),
    ".xpt": ("read_xport", SAS),
}
MILLISECONDS = {"ms": 1, "s": 1_000, "D": 86_400_000}
MONTHS = {"month": 1, "quarter": 3, "half": 6}
FIRST_TIME, LAST_TIME = np.datetime64("0001-01-01"), np.datetime64("9999-12-31T23:59:59.999")
FLOAT_BITS = 24
"""The precision of Stata's `float`."""
EXPONENT_BITS = 12
"""The bits of a SAS number that hold none of its digits."""


def statistical_frame(path: Path) -> Any:
    """The file as a pandas table. These formats store most whole numbers as floats, and no text as null."""
    readstat = library("pyreadstat", "stats", path)
    reader, package = READERS[path.suffix.lower()]
    try:
        frame, metadata = getattr(readstat, reader)(str(path), disable_datetime_conversion=True)
    except (readstat.ReadstatError, readstat.PyreadstatError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {cause(error)}. Save it again, or as CSV.") from None
    for name, column in frame.items():
        stored_as, width = metadata.readstat_variable_types[name], metadata.variable_storage_width[name]
        if stored_as == "string":
            frame[name] = column.mask(column == "")
        elif clock := _clock(package, metadata.original_variable_types[name] or ""):
            frame[name] = _times(column.astype(float).to_numpy(), package.epoch, clock)
        elif _are_integers(known := column.dropna().astype(float)):
            frame[name] = column.astype("Int64")
        elif stored_as == "float" or (package is SAS and width < 8):
            bits = 8 * width - EXPONENT_BITS if package is SAS else FLOAT_BITS
            frame[name] = column.map({number: _as_entered(number, bits) for number in known.unique()})
    return frame


def _are_integers(numbers: Any) -> bool:
    return bool((numbers % 1 == 0).all() and (numbers.abs() < 2**63).all())


def _clock(package: Package, variable_format: str) -> Clock | None:
    name = variable_format if package is STATA else variable_format.upper().rstrip("0123456789.")
    return next((clock for clock in package.clocks if re.fullmatch(clock.formats, name)), None)


def _times(counts: NDArray[np.float64], epoch: str, clock: Clock) -> NDArray[Any]:
    """A week, month, quarter or half is its first day. A time outside the years 1 to 9999 is missing."""

    def span(count: NDArray[np.float64], unit: str) -> NDArray[Any]:
        return np.where(abs(count) < 1e15, count, np.nan).astype(f"timedelta64[{unit}]")

    if clock.unit == "week":  # Stata's years all have 52, and the first starts on 1 January
        times = np.datetime64(epoch, "Y") + span(counts // 52, "Y") + span(counts % 52 * 7, "D")
    elif clock.unit in MONTHS:
        times = np.datetime64(epoch, "M") + span(counts * MONTHS[clock.unit], "M")
    else:
        times = np.datetime64(epoch) + span(np.round(counts * MILLISECONDS[clock.unit]), "ms")
    times = np.where((times >= FIRST_TIME) & (times <= LAST_TIME), times, np.datetime64("NaT", "ms"))
    if clock.shows == "time":
        return np.array([time and time.time() for time in times.tolist()], object)
    return times.astype("datetime64[D]").astype(object) if clock.shows == "date" else times.astype("datetime64[us]")


def _as_entered(number: float, bits: int) -> float:
    """The shortest decimal that so many bits would store as this number: 72.3 for 72.30000305."""
    decimals = (float(f"{number:.{digits}g}") for digits in range(1, 18))
    near = (decimal for decimal in decimals if abs(decimal - number) <= abs(number) / 2**bits)
    return number if number.is_integer() else next(near, number)
