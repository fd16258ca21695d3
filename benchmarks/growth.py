"""Makes one row of the costs of a usual input and of one ten times its size."""

from collections.abc import Iterable

from benchmarks.processes import Cost
from benchmarks.rows import Growth


def grown(what: str, usual: str, costs: Iterable[Cost]) -> Growth:
    small, large = costs
    return Growth(what, usual, (small.seconds, large.seconds), (small.peak_megabytes, large.peak_megabytes))
