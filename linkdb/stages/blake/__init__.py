"""The method of Blake et al., as a way to fill in a spec and a model."""

from linkdb.stages.blake.method import fit_blake
from linkdb.stages.blake.quality import Quality, qualities

__all__ = ["Quality", "fit_blake", "qualities"]
