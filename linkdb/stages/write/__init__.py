"""The tables that users see, and the files that hold them."""

from linkdb.stages.write.database import attach_run, check_whole, not_a_run, write_run
from linkdb.stages.write.destinations import Destination, named_by, on_callers_connection
from linkdb.stages.write.exporting import table_writer
from linkdb.stages.write.files import Writer, check_outputs, input_files, save, text_writer, write_whole
from linkdb.stages.write.findings import publish_findings
from linkdb.stages.write.keeping import alone_with, keep_findings, rewrite_run
from linkdb.stages.write.macros import macros
from linkdb.stages.write.tables import DESCRIPTIONS, FORMAT, INDEX_TABLES, TABLES, link_table, publish

__all__ = [
    "DESCRIPTIONS",
    "FORMAT",
    "INDEX_TABLES",
    "TABLES",
    "Destination",
    "Writer",
    "alone_with",
    "attach_run",
    "check_outputs",
    "check_whole",
    "input_files",
    "keep_findings",
    "link_table",
    "macros",
    "named_by",
    "not_a_run",
    "on_callers_connection",
    "publish",
    "publish_findings",
    "rewrite_run",
    "save",
    "table_writer",
    "text_writer",
    "write_run",
    "write_whole",
]
