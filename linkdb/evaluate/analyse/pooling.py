"""Rubin's rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from linkdb.evaluate.analyse.regression import Coefficients


def pool(draws: Sequence[Coefficients]) -> Iterator[Coefficients]:
    """Each term that every draw has, by itself, since each has its own degrees of freedom (Barnard and Rubin's)."""
    count, complete = len(draws), min(draw.freedom for draw in draws)
    for term in draws[0].terms:
        places = [(draw, draw.terms.index(term)) for draw in draws if term in draw.terms]
        if len(places) < count:
            continue
        values = np.array([draw.values[i] for draw, i in places])
        between = (1 + 1 / count) * values.var(ddof=1)
        total = np.mean([draw.covariance[i, i] for draw, i in places]) + between
        lost = between / total if total else 0.0
        observed = complete * (1 - 2 / (complete + 3)) * max(1 - lost, 1e-9)
        inverse = lost**2 / (count - 1) + 1 / observed
        cell = min(draw.smallest_cells[i] for draw, i in places)
        freedom = float(1 / inverse) if inverse else np.inf
        yield Coefficients([term], np.array([values.mean()]), np.array([[total]]), freedom, [cell])
