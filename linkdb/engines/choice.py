"""Which engine a command runs on."""

from importlib.util import find_spec
from typing import Any

from linkdb.engines.adbc import is_adbc
from linkdb.engines.duck import DuckDB
from linkdb.engines.protocol import Engine
from linkdb.errors import InputError
lazy from linkdb.engines.spark.engine import SparkEngine


def start_engine(
    engine: Any, sources: list[Any], memory: str | None, threads: int | None, connection: Any = None
) -> Engine:
    """`engine` is "duckdb", "spark" or a SparkSession. Without it, a Spark DataFrame among the sources decides."""
    frames = [source for source in sources if is_of_spark(source)]
    if not is_of_spark(engine) and engine not in (None, "duckdb", "spark"):
        raise InputError(f"The engine cannot be {engine}. Give duckdb, spark or a SparkSession.")
    if engine == "duckdb" and frames:
        raise InputError("DuckDB cannot read a Spark DataFrame. Leave out the engine, or give frame.toArrow().")
    if engine in (None, "duckdb") and not frames:
        return DuckDB(memory, threads)
    if connection is not None and not is_adbc(connection):
        raise InputError("A connection is DuckDB's, and the engine is Spark. Leave out one or the other.")
    if not (find_spec("pyspark") and find_spec("pyarrow")):
        raise InputError("Running on Spark needs pyspark and pyarrow. Install them with: pip install 'linkdb[spark]'")
    return SparkEngine(engine if is_of_spark(engine) else frames[0].sparkSession if frames else None, memory, threads)


def is_of_spark(thing: object) -> bool:
    return any(kind.__module__.startswith("pyspark.sql.") for kind in type(thing).__mro__)
