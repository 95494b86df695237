"""Spark's DataFrames as stored tables, and on their way to and from DuckDB."""

from collections.abc import Iterator, Sequence
from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, functions
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from linkdb.engines.duck import DuckDB
from linkdb.engines.protocol import Table
from linkdb.engines.spark.session import handed
from linkdb.engines.templates import name
from linkdb.model.spec import ROW

BATCH = 250_000
SHARED_TYPES = (
    *("boolean", "tinyint", "smallint", "integer", "bigint", "float", "double", "decimal"),
    *("varchar", "date", "timestamp", "timestamp with time zone"),
)
WIDER = {"utinyint": "bigint", "usmallint": "bigint", "uinteger": "bigint", "ubigint": "decimal(20, 0)"}


class Checkpoint:
    """Rows that the executors hold, with no lineage.

    PySpark has no public call that frees a checkpoint, or that forgets its query's estimate of its size. Joins multiply
    that estimate round after round, until planning alone takes minutes.
    """

    def __init__(self, rows: DataFrame) -> None:
        session, cut = rows.sparkSession, rows.localCheckpoint(eager=False)
        self._blocks = cut._jdf.logicalPlan().rdd()
        self.rows = int(self._blocks.count())
        plain = session._jsparkSession.internalCreateDataFrame(self._blocks, cut._jdf.schema(), False)
        self.frame = DataFrame(plain, session)

    def release(self) -> None:
        self._blocks.unpersist(False)


def united(parts: Sequence[Checkpoint]) -> Checkpoint:
    """The parts as one, which takes their place."""
    if len(parts) == 1:
        return parts[0]
    whole = Checkpoint(reduce(DataFrame.union, (part.frame for part in parts)))
    for part in parts:
        part.release()
    return whole


def numbered(rows: DataFrame, column: str) -> DataFrame:
    """The rows with their number from 1 in a first column. Each partition counts on from those before it."""
    partition, offsets, total = functions.spark_partition_id(), {}, 1
    for number, count in sorted(rows.groupBy(partition).count().collect()):
        offsets[number], total = total, total + count
    first = functions.lit([offsets.get(number, 0) for number in range(max(offsets, default=0) + 1)])[partition]
    return rows.select((first + functions.monotonically_increasing_id() % 2**33).cast("int").alias(column), "*")


def sent(local: DuckDB, table: Table, caller: SparkSession, session: SparkSession) -> Checkpoint:
    """A DuckDB table, a batch at a time. A type that Spark lacks goes as text."""
    relation, columns = local.connection.table(table.name), []
    for column, kind in zip(relation.columns, relation.types, strict=True):
        shared = str(kind) if kind.id in SHARED_TYPES else WIDER.get(kind.id, "varchar")
        columns.append(f"cast({name(column)} as {shared}) as {name(column)}")
    reader = relation.select(", ".join(columns)).to_arrow_reader(BATCH)
    schema = from_arrow_schema(reader.schema, prefer_timestamp_ntz=True)

    def stored(rows: pa.Table) -> Checkpoint:
        # `createDataFrame` makes its session the active one, which the caller's next `getOrCreate` would return.
        return Checkpoint(handed(caller.createDataFrame(rows, schema), session))

    return united([stored(pa.table(batch)) for batch in reader] or [stored(reader.schema.empty_table())])


def taken(source: DataFrame, names: Sequence[str], session: SparkSession) -> Checkpoint:
    """The rows of the caller's DataFrame that are not empty, numbered, under these column names."""
    given = Checkpoint(source)  # the caller's query runs once, under the caller's settings
    try:
        rows = handed(given.frame.toDF(*(f"c{i}" for i in range(len(names)))), session)
        text = functions.concat_ws("", *(rows[column].cast("string") for column in rows.columns))
        return Checkpoint(numbered(rows.where(functions.trim(text) != ""), ROW).toDF(ROW, *names))
    finally:
        given.release()


def received(rows: DataFrame, local: DuckDB) -> Table:
    """A DataFrame as a DuckDB table, with one partition in memory at a time."""

    def packed(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            with pa.ipc.new_stream(sink := pa.BufferOutputStream(), batch.schema) as stream:
                stream.write_batch(batch)
            yield pa.record_batch({"batch": [sink.getvalue().to_pybytes()]})

    table = local.copy_in(_empty(rows))
    for (batch,) in rows.mapInArrow(packed, "batch binary").toLocalIterator():
        local.connection.from_arrow(pa.ipc.open_stream(batch).read_all()).insert_into(table.name)
    return local.grown(table)


def duckdb_types(rows: DataFrame, local: DuckDB) -> dict[str, str]:
    return dict(zip(rows.columns, map(str, local.connection.from_arrow(_empty(rows)).types), strict=True))


def _empty(rows: DataFrame) -> pa.Table:
    return to_arrow_schema(rows.schema, timezone="UTC").empty_table()
