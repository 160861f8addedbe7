"""Where the core leaves a count and a status for each item: on the host, or on the device."""

import operator
from typing import Any

from ._call import Call
from ._types import Array

_MAX_CAPACITY = 2**31 - 2
_FAILED = -1


class Counts:
    """The core fills `view`. Only if asked to `wait` does it raise for a fault on a GPU."""

    def __init__(self, call: Call, *, wait: bool) -> None:
        self._call, self._waits = call, wait
        self._on_host = wait or 0 in call.size  # the core skips empty items, whose counts stay 0
        self._records, self.view = call.records(2, "int32", on_host=self._on_host)

    def on_host(self) -> Array:
        """Gives NumPy's array of the batch's shape, after a call that waited."""
        return self._records[..., 0]

    def result(self, *, may_fail: bool = False) -> Any:
        """Gives an int for one item that was waited for, and else an array of the images' kind."""
        counts, library = self._records[..., 0], self._call.library
        if self._waits and not self._call.batch:
            return int(counts)
        if self._on_host:
            return library.from_host(counts)
        return (
            library.module.where(self._records[..., 1] != 0, _FAILED, counts)
            if may_fail
            else counts
        )


def checked_capacity(capacity: Any) -> int:
    if not 1 <= operator.index(capacity) <= _MAX_CAPACITY:
        raise ValueError(f"capacity must be from 1 to {_MAX_CAPACITY}, or None, not {capacity}")
    return operator.index(capacity)
