"""One concept, many spellings: synonyms, code tables, and the matching of names to codes. See docs/codes.md."""
