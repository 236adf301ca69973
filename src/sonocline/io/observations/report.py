"""What was converted and what was dropped on the way in."""

from collections import Counter
from dataclasses import dataclass, field

from sonocline.conventions import Floats
from sonocline.io.units import to_standard


@dataclass
class Report:
    """Gathers, over all files, the lines that end in `conversions` and `dropped`, and any label."""

    conversions: dict[str, None] = field(default_factory=dict)
    dropped: Counter[tuple[str, str]] = field(default_factory=Counter)
    simulated: bool = False

    def note(self, conversion: str | None) -> None:
        """Record a conversion, once however often it is made."""
        if conversion:
            self.conversions[conversion] = None

    def standard(self, values: Floats, quantity: str, units: str, *, where: str) -> Floats:
        """`values` in the units of the data model, with the conversion noted."""
        values, conversion = to_standard(values, quantity, units, where=where)
        self.note(conversion)
        return values

    def drop(self, count: float, what: str, why: str) -> None:
        """Record that `count` of `what`, a noun in the singular, were left out."""
        if count:
            self.dropped[what.replace("_", " "), why] += int(count)

    def losses(self) -> str:
        """What was dropped, in one line.

        >>> report = Report()
        >>> report.drop(1200, "row", "with no date")
        >>> report.losses()
        '1,200 rows with no date'
        """
        return "; ".join(
            f"{count:,} {what}{'s' * (count > 1)} {why}"
            for (what, why), count in self.dropped.items()
        )
