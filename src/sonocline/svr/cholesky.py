"""Cholesky factors of one matrix plus many diagonals, side by side.

The last axis counts the systems. It is the innermost loop, which the compiler turns into
vector instructions. Row `i` of the matrix is zero before column `first[i]`, and so is its factor:
a long line costs in proportion to its length, also when it closes into a ring. The last argument
of each function is scratch space: allocating in compiled code doubles the time to compile it.
"""

import numpy as np

from sonocline.conventions import Floats, Integers
from sonocline.svr.jit import compiled


def layout(first: Integers) -> tuple[Integers, int]:
    """Entry (i, j) of a factor is kept at `row[i] + j`. Return `row`, and the number of entries."""
    ends = np.cumsum(np.arange(len(first)) + 1 - first)
    return ends - 1 - np.arange(len(first)), int(ends[-1])


@compiled
def factor(
    matrix: Floats, first: Integers, row: Integers, diagonal: Floats, lower: Floats, rest: Floats
) -> None:
    """Fill `lower` with the factors of `matrix + diag(diagonal)`, their diagonals inverted."""
    size, systems = diagonal.shape
    for i in range(size):
        for j in range(first[i], i + 1):
            entry, ours, theirs = matrix[i, j], row[i], row[j]
            for s in range(systems):
                rest[s] = entry
            for k in range(max(first[i], first[j]), j):
                for s in range(systems):
                    rest[s] -= lower[ours + k, s] * lower[theirs + k, s]
            if j < i:
                for s in range(systems):
                    rest[s] *= lower[theirs + j, s]
            else:
                for s in range(systems):
                    rest[s] = 1 / np.sqrt(rest[s] + diagonal[i, s])
            for s in range(systems):
                lower[ours + j, s] = rest[s]


@compiled
def substitute(lower: Floats, first: Integers, row: Integers, right: Floats, value: Floats) -> None:
    """Overwrite the right-hand sides with the solutions."""
    size, systems = right.shape
    for i in range(size):
        ours = row[i]
        for s in range(systems):
            value[s] = right[i, s]
        for k in range(first[i], i):
            for s in range(systems):
                value[s] -= lower[ours + k, s] * right[k, s]
        for s in range(systems):
            right[i, s] = value[s] * lower[ours + i, s]
    for i in range(size - 1, -1, -1):
        ours = row[i]
        for s in range(systems):
            value[s] = right[i, s] * lower[ours + i, s]
        for s in range(systems):
            right[i, s] = value[s]
        for k in range(first[i], i):
            for s in range(systems):
                right[k, s] -= lower[ours + k, s] * value[s]
