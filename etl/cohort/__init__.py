"""A table of the patients or visits that meet a definition. docs/cohort.md describes it."""
