"""The tables that users see, and the files that hold them."""

from linkdb.write.database import attach_run, check_whole, not_a_run, write_run
from linkdb.write.files import Writer, check_outputs, input_files, save, text_writer, write_whole
from linkdb.write.findings import publish_findings
from linkdb.write.keeping import keep_findings
from linkdb.write.macros import macros
from linkdb.write.schema import Destination
from linkdb.write.tables import FORMAT, TABLES, publish, table_writer

__all__ = [
    "FORMAT",
    "TABLES",
    "Destination",
    "Writer",
    "attach_run",
    "check_outputs",
    "check_whole",
    "input_files",
    "keep_findings",
    "macros",
    "not_a_run",
    "publish",
    "publish_findings",
    "save",
    "table_writer",
    "text_writer",
    "write_run",
    "write_whole",
]
