"""The records of one table as clusters: the same engine, with the table on both sides."""

from linkdb.model.spec import KEY
from linkdb.stages.cluster.counting import prepare_duplicates
from linkdb.stages.cluster.merging import Clustering, find_clusters
from linkdb.stages.cluster.stacking import named_sources, stack

__all__ = ["KEY", "Clustering", "find_clusters", "named_sources", "prepare_duplicates", "stack"]
