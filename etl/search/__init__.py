"""From what a researcher types to the names and codes that the base has for it. docs/cohort.md describes the terms."""
