"""Which files an output may replace: linkdb's own, and those that hold no table."""

import glob
import re
from pathlib import Path

import duckdb

from linkdb.engines.duck import connect
from linkdb.stages.write.database import is_only_a_run
from linkdb.stages.write.workbook import is_our_workbook

HEADERS = (
    "left_id,right_id,weight,probability,pass",
    "left_id,right_id,weight,probability,pass,rank",
    "id,cluster",
    "id,cluster,source",
    "id,change,old_partner,new_partner",
    "left_id,right_id,relinked,in_block",
    "formula,model,linkage,records,dropped,events,term,estimate,low,high",
)
"""Of links, clusters, changes, the re-link proportions and the estimates. One more column is someone's work."""
OPEN_HEADERS = re.compile("cluster,linkdb_records,.*|id,cluster,probability,nearest,runner_up,.*")
"""Of people, and of what `find` found. They go on with the user's own fields."""
SCRIPT_START = "-- Made by linkdb "
START_BYTES = 1000
"""More than any of the headers takes."""


def may_replace(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(START_BYTES)
    header, _, rest = start.decode(errors="replace").strip().partition("\n")
    is_one_line = len(start) < START_BYTES and header.isprintable() and not rest
    match path.suffix.lower():
        case ".duckdb":
            return not start or is_only_a_run(path)
        case ".csv":
            return is_one_line or _is_ours(header.strip())
        case ".sql":
            return not start or header.startswith(SCRIPT_START)
        case ".parquet":
            return is_one_line or _is_ours(_parquet_header(path) or "")
        case ".xlsx":
            return is_one_line or is_our_workbook(path)
    return True


def _is_ours(header: str) -> bool:
    return header in HEADERS or bool(OPEN_HEADERS.fullmatch(header))


def _parquet_header(path: Path) -> str | None:
    try:
        with connect() as connection:
            return ",".join(connection.read_parquet(glob.escape(str(path.absolute())), hive_partitioning=False).columns)
    except duckdb.Error:
        return None
