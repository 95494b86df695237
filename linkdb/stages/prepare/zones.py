"""Dates that were stored as midnight in some zone. East of Greenwich, that is the day before in UTC."""

from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo, available_timezones

from linkdb.engines import Engine, Table

MIN_MIDNIGHT_SHARE = 0.9
"""Not all the times need be midnight, since libraries differ on some zones' early history."""
MAX_OFFSETS = 10
"""A zone has had only a few offsets from UTC, so more times of day than this are real times."""
FIRST_HOUR = 10
"""No zone's midnight comes earlier in the UTC day before."""

# For speed: each time is tried in every zone.
SAMPLE_TIMES = 200


def are_eastern_midnights(engine: Engine, texts: Table, side: int) -> bool:
    """Whether a table's times are midnights in a zone that is ahead of UTC, and in none that is behind."""
    rows = engine.rows("stages/prepare/utc_times", texts=texts, side=side, size=SAMPLE_TIMES)
    times = [datetime.fromisoformat(text).replace(tzinfo=UTC) for (text,) in rows]
    if all(each.hour < FIRST_HOUR for each in times) or len({each.time() for each in times}) > MAX_OFFSETS:
        return False
    by_zone = (_midnights(times, ZoneInfo(zone)) for zone in available_timezones())
    fitting = [midnights for midnights in by_zone if len(midnights) >= MIN_MIDNIGHT_SHARE * len(times)]
    return bool(fitting) and all(any(map(_is_ahead, midnights)) for midnights in fitting)


def _midnights(times: list[datetime], zone: ZoneInfo) -> list[datetime]:
    return [local for each in times if (local := each.astimezone(zone)).time() == time()]


def _is_ahead(midnight: datetime) -> bool:
    return midnight.astimezone(UTC).date() < midnight.date()
