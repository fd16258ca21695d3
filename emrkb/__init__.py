"""emrkb from Python. docs/python.md describes it."""

from emrkb.api import cohort, cookbook, cypher, extract, sql

__all__ = ["cohort", "cookbook", "cypher", "extract", "sql"]
