"""Spark sessions: the caller's, and linkdb's own beside it."""

import atexit
import os
import re
import shutil
import sys
import uuid
import warnings
from contextlib import suppress

from pyspark.errors import PySparkRuntimeError
from pyspark.logger import PySparkLogger
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import arrow_udf

from linkdb.engines.scratch import private_folder
from linkdb.engines.spark.dialect import PLANNING, SETTINGS, UDFS
from linkdb.errors import InputError

NO_CODEGEN = {"spark.sql.codegen.wholeStage": "false"}
"""A whole stage of the search takes minutes to compile."""


def running_session(memory: str | None, threads: int | None) -> SparkSession:
    """The session that is running, or that `spark-submit` has set up, or else a new one on this machine."""
    with suppress(PySparkRuntimeError):
        return SparkSession.active()
    builder = SparkSession.Builder().appName("linkdb")
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        cores = threads or os.cpu_count() or 1
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        atexit.register(shutil.rmtree, scratch := private_folder(), ignore_errors=True)
        # Or each refusal would follow a page of JSON, and each run would warn of pandas, which it does not use.
        PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        builder.config(
            map={
                "spark.master": f"local[{cores}]",
                "spark.driver.memory": _heap(memory or "4GB"),
                "spark.local.dir": str(scratch),
                "spark.log.level": "ERROR",
                "spark.sql.shuffle.partitions": cores,
                "spark.sql.warehouse.dir": f"{scratch}/warehouse",
                "spark.ui.enabled": "false",
                "spark.ui.showConsoleProgress": "false",
            }
        )
    try:
        return builder.getOrCreate()
    except PySparkRuntimeError:
        raise InputError("Spark did not start. Install Java 17 or later, and allow it 500MB or more.") from None


def private_session(caller: SparkSession) -> SparkSession:
    """On the caller's cluster and with their tuning, but with settings, views and functions of its own."""
    if not isinstance(caller, SparkSession):
        raise InputError("linkdb needs a classic SparkSession, and this is not one. Do without Spark Connect.")
    session = caller.newSession()
    tuning = {key: value for key, value in caller.conf.getAll.items() if caller.conf.isModifiable(key)}
    for key, value in (tuning | PLANNING | NO_CODEGEN | SETTINGS).items():
        session.conf.set(key, value)
    for function, returns in UDFS.items():
        register_udf(session, f"duckdb_{function}", f"select {function}(*columns(*))::{returns} from batch", returns)
    return session


def register_udf(session: SparkSession, function: str, query: str, returns: str) -> None:
    """A function that runs a DuckDB query on its arguments: the columns input0, input1 and so on of a table `batch`.

    The executors need duckdb and pyarrow, but not linkdb.
    """

    def call(*columns):  # type: ignore[no-untyped-def]  # Spark reads a UDF's kind from its annotations
        import duckdb
        import pyarrow as pa

        with duckdb.connect(
            config={"threads": 1, "autoinstall_known_extensions": False, "autoload_known_extensions": False}
        ) as connection:
            connection.execute("set timezone = 'UTC'; set temp_directory = ''")
            connection.register("batch", pa.table({f"input{i}": column for i, column in enumerate(columns)}))
            return connection.sql(query).to_arrow_table().column(0).combine_chunks()

    session.udf.register(function, arrow_udf(call, returns))


def handed(rows: DataFrame, session: SparkSession) -> DataFrame:
    """The same rows in another session. They pass through a view, which is gone again at once."""
    rows.createGlobalTempView(view := f"linkdb_{uuid.uuid4().hex}")
    try:
        return session.table(f"{session.conf.get('spark.sql.globalTempDatabase')}.{view}")
    finally:
        session.catalog.dropGlobalTempView(view)


def _heap(memory: str) -> str:
    """A size such as 1.5GB, in the whole mebibytes that Java takes."""
    if not (size := re.fullmatch(r"([\d.]+) *([mgt])i?b?", memory.strip().lower())):
        raise InputError(f"Spark's memory cannot be {memory}. Give a size such as 4GB.")
    return f"{round(float(size[1]) * 1024 ** 'mgt'.index(size[2]))}m"
