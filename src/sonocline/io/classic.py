"""Check a NetCDF-3 file's header against its length, before the library sees it.

The library reads zeros past the end of a cut-off file without complaint, and takes gigabytes of
memory if a count in the header is damaged.
"""

import os
from math import prod
from pathlib import Path
from typing import BinaryIO

# By the file's first four bytes: the width of a count, and of an offset.
_WIDTHS = {b"CDF\x01": (4, 4), b"CDF\x02": (4, 8), b"CDF\x05": (8, 8)}
_TYPE_BYTES = dict(enumerate((1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8), 1))


def is_broken(path: Path) -> bool:
    """Whether `path` is NetCDF-3, and shorter than its header says or has no sound header."""
    with path.open("rb") as file:
        if (widths := _WIDTHS.get(file.read(4))) is None:
            return False
        header = _Header(file, *widths)
        try:
            return header.end_of_data() > header.size
        except (EOFError, LookupError):
            return True


class _Header:
    def __init__(self, file: BinaryIO, count: int, offset: int) -> None:
        self.file, self.count, self.offset = file, count, offset
        self.size = os.fstat(file.fileno()).st_size

    def end_of_data(self) -> int:
        records, dims = self.number(self.count), []
        for _ in self.entries():
            self.skip(1)
            dims.append(self.number(self.count))
        self.skip_attributes()
        fixed, recorded = [0], []
        for _ in self.entries():
            self.skip(1)
            shape = [dims[self.number(self.count)] for _ in range(self.length())]
            self.skip_attributes()
            nbytes = _TYPE_BYTES[self.number(4)] * prod(filter(None, shape))
            self.number(self.count)  # its size again, which overflows for a large variable
            end = self.number(self.offset) + nbytes
            if shape[:1] == [0]:
                recorded.append((end, nbytes))
            else:
                fixed.append(end)
        # A record holds a slab of each variable, padded to four bytes unless it is the only one.
        stride = sum(n + -n % 4 * (len(recorded) > 1) for _, n in recorded)
        return max(fixed + [end + (records - 1) * stride for end, _ in recorded if records])

    def number(self, width: int) -> int:
        if len(raw := self.file.read(width)) < width:
            raise EOFError
        return int.from_bytes(raw)

    def length(self) -> int:
        if (length := self.number(self.count)) > self.size:
            raise EOFError
        return length

    def entries(self) -> range:
        self.number(4)  # the list's tag
        return range(self.length())

    def skip(self, width: int) -> None:
        """Pass over a name or an attribute's values."""
        nbytes = width * self.length()
        self.file.seek(nbytes + -nbytes % 4, os.SEEK_CUR)

    def skip_attributes(self) -> None:
        for _ in self.entries():
            self.skip(1)
            self.skip(_TYPE_BYTES[self.number(4)])
