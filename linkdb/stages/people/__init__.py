"""People who repeat in the tables of a `link`. Each side is clustered, and the clusters are linked."""

from linkdb.stages.people.finding import find_people, repeating, stored_people
from linkdb.stages.people.records import to_records

__all__ = ["find_people", "repeating", "stored_people", "to_records"]
