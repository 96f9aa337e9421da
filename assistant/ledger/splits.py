"""Dividing whole minor units so that none is lost."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

DRIFT_SCALE = 1_000_000


def in_proportion(total_minor: int, weights: Mapping[str, int] | Mapping[str, Fraction]) -> dict[str, Fraction]:
    whole = sum(weights.values())
    return {person: Fraction(total_minor) * weight / whole for person, weight in weights.items()}


def rounded(exact: Mapping[str, Fraction], drift: Callable[[str], int] = lambda _: 0) -> dict[str, int]:
    """Round parts of a whole amount down, then hand out the leftover units, one each.

    They go to whoever rounding down would favour most, counting what rounding has cost each before (`drift`).
    So everyone stays within about one unit of fair, however many bills there are.
    """
    parts = {person: math.floor(part) for person, part in exact.items()}
    leftover = int(sum(exact.values()) - sum(parts.values()))
    short = [person for person in parts if exact[person] != parts[person]]
    short.sort(key=lambda person: drift(person) - (exact[person] - parts[person]) * DRIFT_SCALE)
    for person in short[:leftover]:
        parts[person] += 1
    return parts


def divide(total_minor: int, weights: Mapping[str, int] | Mapping[str, Fraction]) -> dict[str, int]:
    return rounded(in_proportion(total_minor, weights))
