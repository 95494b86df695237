"""Rubin's rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from linkdb.evaluate.analyse.regression import Coefficients


def pool(draws: Sequence[Coefficients]) -> Iterator[Coefficients]:
    """Each term that every draw has, by itself, since each has its own degrees of freedom (Barnard and Rubin's)."""
    count = len(draws)
    complete_freedom = min(draw.freedom for draw in draws)
    for term in draws[0].terms:
        places = [(draw, draw.terms.index(term)) for draw in draws if term in draw.terms]
        if len(places) < count:
            continue
        values = np.array([draw.values[i] for draw, i in places])
        between = (1 + 1 / count) * values.var(ddof=1)
        within = np.mean([draw.covariance[i, i] for draw, i in places])
        total = within + between
        missing_information = between / total if total else 0.0
        observed_freedom = complete_freedom * (1 - 2 / (complete_freedom + 3)) * max(1 - missing_information, 1e-9)
        inverse = missing_information**2 / (count - 1) + 1 / observed_freedom
        freedom = float(1 / inverse) if inverse else np.inf
        cell = min(draw.smallest_cells[i] for draw, i in places)
        yield Coefficients([term], np.array([values.mean()]), np.array([[total]]), freedom, [cell])
