"""Fewer rows for the same profile."""

import heapq

import numpy as np

from sonocline.conventions import Floats, Integers


def thin(depth: Floats, speed: Floats, rows: int) -> Integers:
    """The indices of at most `rows` rows, both ends among them, that keep the error small.

    The row that lies farthest from the line through those already kept is added, again and
    again: Douglas and Peucker's method, stopped at a count.

    >>> thin(np.arange(5.0), np.array([0.0, 1.0, 2.0, 3.0, 0.0]), 3)
    array([0, 3, 4])
    """
    if len(depth) <= rows:
        return np.arange(len(depth))
    kept = [0, len(depth) - 1]
    candidates: list[tuple[float, int, int, int]] = []

    def consider(first: int, last: int) -> None:
        if last - first > 1:
            inner, ends = slice(first + 1, last), [first, last]
            error = np.abs(speed[inner] - np.interp(depth[inner], depth[ends], speed[ends]))
            worst = int(error.argmax())
            heapq.heappush(candidates, (-error[worst], first, first + 1 + worst, last))

    consider(*kept)
    while len(kept) < rows:
        _, first, worst, last = heapq.heappop(candidates)
        kept.append(worst)
        consider(first, worst)
        consider(worst, last)
    return np.sort(kept)
