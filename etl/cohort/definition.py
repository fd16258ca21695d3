"""What a researcher asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from etl.errors import QuestionError


@dataclass(frozen=True)
class Definition:
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    variables: Sequence[str] = ()
    after: str | None = None
    since: date | None = None
    until: date | None = None
    sections: Sequence[str] = ()
    note_types: Sequence[str] = ()
    per: str = "patient"
    evidence: bool = False

    def __post_init__(self) -> None:
        if self.per not in ("patient", "visit"):
            raise QuestionError("A cohort has one row per patient, or per visit.")
        if self.since and self.until and self.since > self.until:
            raise QuestionError(f"The dates run backwards, from {self.since} to {self.until}.")
        if self.after is not None and not self.variables:
            raise QuestionError(f"Name a variable, to learn whether it came after {self.after}.")
