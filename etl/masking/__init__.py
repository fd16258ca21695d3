"""Stars out the identifiers in a note and keeps its length. docs/privacy.md says what is covered."""

from etl.masking.stars import RULES_VERSION, mask

__all__ = ["RULES_VERSION", "mask"]
