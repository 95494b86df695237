"""Find the ids, pair the columns, and encode each field as integers that both sides share."""

from linkdb.stages.prepare.fields import Profile
from linkdb.stages.prepare.inspection import prepare
from linkdb.stages.prepare.records import PreparedTables
from linkdb.stages.prepare.rules import Join, prepare_rules

__all__ = ["Data", "Join", "Profile", "prepare", "prepare_rules"]
