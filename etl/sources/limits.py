"""Limits, all well above real use. docs/input.md states them."""

MIB = 1024**2

NOTE_CHARACTERS = 1_000_000
ID_CHARACTERS = 200
# Masking searches the note once for each.
IDENTIFYING_VALUES = 1000
# One line, cell or document has to fit in memory: beyond this the whole file fails, not only its row.
RECORD_CHARACTERS = 32_000_000
XML_DEPTH = 200
# Each is looked for in the section's narrative.
SECTION_STATEMENTS = 10_000
ARCHIVE_DEPTH = 3
# A file may unpack to the larger of these. Real notes compress about tenfold at best.
UNPACKED_BYTES = 512 * MIB
UNPACKED_RATIO = 100
# The first rows of a table are searched for its header, and show what its columns hold.
HEAD_ROWS = 100
