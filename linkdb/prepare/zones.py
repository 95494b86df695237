"""Dates that were stored as midnight in some zone. East of Greenwich, that is the day before in UTC."""

from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo, available_timezones

from linkdb.engine import Engine

SAMPLE = 200
MOST = 0.9
"""The share of the times that must be midnight. Libraries differ on some zones' early history."""
MOST_OFFSETS = 10
FIRST_HOUR = 10
"""No zone's midnight comes earlier in the UTC day before."""


def are_eastern_midnights(engine: Engine, texts: str, side: int) -> bool:
    """Whether a table's times are midnights in a zone that is ahead of UTC, and in none that is behind."""
    rows = engine.rows("prepare/utc_times", texts=texts, side=side, size=SAMPLE)
    times = [datetime.fromisoformat(text).replace(tzinfo=UTC) for (text,) in rows]
    late = next((each for each in times if each.hour >= FIRST_HOUR), None)
    if not late or len({each.time() for each in times}) > MOST_OFFSETS:
        return False
    zones = [zone for zone in map(ZoneInfo, available_timezones()) if _are_midnights(times, zone)]
    return bool(zones) and all(late.astimezone(zone).date() > late.date() for zone in zones)


def _are_midnights(times: list[datetime], zone: ZoneInfo) -> bool:
    return sum(each.astimezone(zone).time() == time() for each in times) >= MOST * len(times)
