"""Find the ids, pair the columns, and encode each field as integers that both sides share."""

from linkdb.prepare.fields import Profile
from linkdb.prepare.inspection import prepare
from linkdb.prepare.records import Data
from linkdb.prepare.rules import Join, prepare_rules

__all__ = ["Data", "Join", "Profile", "prepare", "prepare_rules"]
