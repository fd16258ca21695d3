"""Messages go to logs, so none holds a file name, a cell's value or note text.

Libraries quote data in their own messages: their errors are replaced, `from None`, and never chained.
"""

from pathlib import Path


class SourceError(Exception):
    """A source cannot be read. The message names the cause and the fix."""

    def __init__(self, message: str, path: Path | None = None) -> None:
        super().__init__(message)
        self.path = path  # Set by `discover`, whose caller cannot know which path failed.


class BadValueError(Exception):
    """A cell cannot be read, which costs only its row. The message continues "column X …"."""
