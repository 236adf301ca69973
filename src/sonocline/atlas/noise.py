"""Random fields that are smooth in space and red in time, and do not depend on the box."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from sonocline.conventions import Floats, Integers

NODES = (30, 60)  # a field repeats after so many nodes, to the north and to the east


@dataclass(frozen=True)
class RedNoise:
    """Fields of about unit variance: x(t) = r x(t − 1) + √(1 − r²) ε, with r = exp(−1 / memory)."""

    fields: int
    spacing: float
    """Degrees between independent nodes. It divides 6, so that the globe has no seam."""
    memory: float
    """Months."""
    drifts: bool = False

    def months(self, lat: Floats, lon: Floats, random: np.random.Generator) -> Iterator[Floats]:
        """One array on (field, lat, lon) for each month, without end."""
        rows, north = _blend(lat / self.spacing)
        used, rows = np.unique(rows, return_inverse=True)
        speed = self.drifts * westward_speed(used * self.spacing)[:, None]
        keep = np.exp(-1 / self.memory)
        nodes = random.standard_normal((self.fields, *NODES))
        for month in count():
            columns, east = _blend((lon + speed * month) / self.spacing)
            along = (nodes[:, used[:, None] % NODES[0], columns % NODES[1]] * east).sum(axis=1)
            yield (along[:, rows] * north[..., None]).sum(axis=1).astype(np.float32)
            nodes = keep * nodes + np.sqrt(1 - keep**2) * random.standard_normal(nodes.shape)


def westward_speed(lat: Floats) -> Floats:
    """Degrees a month. As for long Rossby waves, it falls with the square of sin(lat)."""
    return 0.17 / np.maximum(np.sin(np.radians(lat)) ** 2, 0.06)


def _blend(position: Floats) -> tuple[Integers, Floats]:
    """The two nodes around each position, and weights that leave the variance as it is."""
    node, fraction = np.divmod(position, 1)
    angle = fraction * np.pi / 2
    return np.stack([node, node + 1]).astype(int), np.stack([np.cos(angle), np.sin(angle)])
