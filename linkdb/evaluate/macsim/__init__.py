"""MaCSim, after Haque and Mengersen: simulate the agreements in each block, link again, and count what comes back."""

from linkdb.evaluate.macsim.observed import Observed, observe
from linkdb.evaluate.macsim.sweeps import Sampler, Settings, best_cutoff, usual_cutoffs

__all__ = ["Observed", "Sampler", "Settings", "best_cutoff", "observe", "usual_cutoffs"]
