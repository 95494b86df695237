"""The records of one table as clusters: the same engine, with the table on both sides."""

from linkdb.stages.cluster.counting import prepare_duplicates
from linkdb.stages.cluster.files import Stacked, pair_files
from linkdb.stages.cluster.merging import Clustering, find_clusters
from linkdb.stages.cluster.stacking import named_sources, read_sources

__all__ = [
    "Clustering",
    "Stacked",
    "find_clusters",
    "named_sources",
    "pair_files",
    "prepare_duplicates",
    "read_sources",
]
