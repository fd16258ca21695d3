"""What reading yields. A position is a place such as "sheet 2, row 5", never a name."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(slots=True)
class Note:
    """One note, or one deletion. Times are naive hospital time."""

    position: str
    text: str = field(repr=False)
    note_id: str | None = field(default=None, repr=False)
    patient_id: str | None = field(default=None, repr=False)
    visit_id: str | None = field(default=None, repr=False)
    note_type: str | None = None
    department: str | None = None
    sex: str | None = None  # "M" or "F"
    age: float | None = None  # in years
    noted_at: datetime | None = None
    updated_at: datetime | None = None
    never_updated: bool = False  # its table records updates, and has none for it
    deleted: bool = False
    replaces: str | None = field(default=None, repr=False)  # the id of an earlier note
    identifiers: tuple[str, ...] = field(default=(), repr=False)  # to be masked, never stored
    patient_is_visit: bool = False  # 住院号 had to stand in for the patient


@dataclass(slots=True)
class BadRow:
    """A row that should have been a note."""

    position: str
    reason: str


@dataclass(slots=True)
class Unread:
    """A sheet, column or archive member that was passed over. It is reported, but is not a row."""

    position: str
    reason: str


Item = Note | BadRow | Unread
