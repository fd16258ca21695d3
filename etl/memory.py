"""Tunes Python's garbage collector, for processes that are emrkb's alone."""

import gc


def collect_seldom() -> None:
    """A load makes millions of small objects and no cycles: by default, a quarter of its time goes on looking."""
    gc.set_threshold(200_000, 2, 2)
