"""The two kinds of result that a benchmark gives."""

from typing import NamedTuple


class Race(NamedTuple):
    """emrkb and a peer, on the same work."""

    what: str
    seconds: float
    peer: str
    peer_seconds: float


class Growth(NamedTuple):
    """One feature, on a usual input and on one ten times its size."""

    what: str
    usual: str  # the smaller input, in words
    seconds: tuple[float, float]
    peak_megabytes: tuple[float, float]
