"""Says when each finding happened, and whether it is history. docs/dates.md gives the rules."""

from etl.timing.dating import RULES_VERSION, date_entities

__all__ = ["RULES_VERSION", "date_entities"]
