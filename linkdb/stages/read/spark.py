"""Spark's DataFrames and tables as inputs. They stay in Spark."""

from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, functions

from linkdb.engines import Engine, Table
from linkdb.engines.spark.engine import SparkEngine
from linkdb.engines.spark.frames import Stored, numbered
from linkdb.engines.spark.session import handed
from linkdb.errors import InputError
from linkdb.model.spec import ROW
from linkdb.stages.read.names import column_names
from linkdb.stages.read.sources import locate


def store_frame(engine: Engine, source: Any, label: str) -> Table | None:
    """Its numbered rows, or None if the source is not Spark's."""
    assert isinstance(engine, SparkEngine)
    if isinstance(source, str) and not locate(source)[0]:
        try:
            source = engine.caller.table(source)
        except AnalysisException:
            raise InputError(f"{source}: no such file, or table in Spark. Check the path or the name.") from None
    if not isinstance(source, DataFrame):
        return None
    if source.sparkSession.sparkContext is not engine.caller.sparkContext or source.isStreaming:
        raise InputError(f"{label} is a stream, or is of another Spark. Give a plain DataFrame of the same session.")
    names = column_names(source.columns, label)
    given = Stored(source)  # the caller's query runs once, under the caller's settings
    try:
        rows = handed(given.frame.toDF(*(f"c{i}" for i in range(len(names)))), engine.session)
        text = functions.concat_ws("", *(rows[column].cast("string") for column in rows.columns))
        return engine.store("rows", Stored(numbered(rows.where(functions.trim(text) != ""), ROW).toDF(ROW, *names)))
    finally:
        given.release()
