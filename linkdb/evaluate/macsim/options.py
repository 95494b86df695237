"""What the simulations' options may be."""

import re
from collections.abc import Sequence
from typing import get_args

import numpy as np

from linkdb.errors import InputError
from linkdb.evaluate.macsim import Sampler, Settings
from linkdb.evaluate.macsim.tally import BATCHES
from linkdb.runs.results import Results
from linkdb.stages.score.weights import Floats

MOST_SIMULATIONS, MOST_CUTOFFS = 100_000, 250
RANGE = re.compile(r"\s*(-?\d{1,4})\s*(?:\.\.|:)\s*(-?\d{1,4})\s*")


def settings(sampler: Sampler, simulations: int, seed: int) -> Settings:
    if sampler not in get_args(Sampler):
        raise InputError(f"There is no sampler {sampler!r}. Choose fast or chain.")
    if not (isinstance(simulations, int) and BATCHES <= simulations <= MOST_SIMULATIONS):
        raise InputError(f"--simulations cannot be {simulations}. Give from {BATCHES} to {MOST_SIMULATIONS:,}.")
    if not (isinstance(seed, int) and seed >= 0):
        raise InputError(f"--seed cannot be {seed}. Give a whole number, 0 or more.")
    return Settings(sampler, simulations, seed)


def parse_cutoffs(given: str | Sequence[float]) -> Floats:
    """Numbers, or text such as `0,4,8` or `-15..20`."""
    error = InputError(f"--cutoffs cannot be {given}. Give up to {MOST_CUTOFFS} numbers, as in 0,4,8 or -15..20.")
    cutoffs: list[float] = []
    try:
        for part in given.split(",") if isinstance(given, str) else np.ravel(given):
            ends = RANGE.fullmatch(str(part))
            cutoffs += range(int(ends[1]), int(ends[2]) + 1) if ends else [float(part)]
    except TypeError, ValueError:
        raise error from None
    if not (0 < len(set(cutoffs)) <= MOST_CUTOFFS and np.isfinite(cutoffs).all()):
        raise error
    return np.unique(np.array(cutoffs, float))


def parse_key(run: Results, key: str | Sequence[str]) -> list[str]:
    """The fields or columns of a key, which text joins with + or a comma."""
    data, fields = run.scorer().data, {field.name.casefold(): field.name for field in run.model.fields}
    if isinstance(key, str):
        is_one_name = key.casefold() in fields or data.left.column(key)
        key = [key] if is_one_name else re.split("[+,]", key)
    names = [name.strip() for name in key]
    for name in names:
        for table in (data.left, data.right):
            if name.casefold() not in fields and not table.column(name):
                raise table.no_column(name, "Block on a field, or on a column that both tables have.")
    return list(dict.fromkeys(fields.get(name.casefold(), name) for name in names))
