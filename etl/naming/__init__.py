"""One concept, many spellings: synonyms, code tables, and the matching of names to codes. See docs/codes.md."""

# Raise this with any change to the code that a name gets from the same table, so that the next run codes them again.
RULES_VERSION = 1
