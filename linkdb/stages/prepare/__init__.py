"""Find the ids, pair the columns, and encode each field as integers that both sides share."""

from linkdb.stages.prepare.preparing import prepare
from linkdb.stages.prepare.profile import Profile
from linkdb.stages.prepare.rules import Rules, prepare_rules
from linkdb.stages.prepare.tables import PreparedTables

__all__ = ["PreparedTables", "Profile", "Rules", "prepare", "prepare_rules"]
