"""The cells of one row or document, named by field, become a note."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from etl.sources import limits, values
from etl.sources.errors import BadValueError, SourceError
from etl.sources.notes import BadRow, Note
from etl.sources.options import ReadOptions
from etl.sources.times import to_time

_LIST_SEPARATOR = re.compile("[、,，;；/]")
_PERSONAL_IDS = ("patient_id", "national_id", "visit_id", "inpatient_no", "outpatient_no")
_LONGEST_VISIT_COUNT = 3


class NoteBuilder:
    def __init__(self, columns: Mapping[str, str], options: ReadOptions) -> None:
        """`columns` says what the source calls each field, for the reasons of bad rows."""
        self._columns = columns
        self._parsers: dict[str, Callable[[object], Any]] = {
            "text": partial(values.to_text, encoding=options.encoding),
            **dict.fromkeys(("note_id", "replaces", "visit_count", *_PERSONAL_IDS), values.to_id),
            **dict.fromkeys(("note_type", "section", "department"), values.to_label),
            **dict.fromkeys(("noted_at", "updated_at"), partial(to_time, options=options)),
            "sex": values.to_sex,
            "age": values.to_age,
            "deleted": values.to_deleted,
        }

    def build(self, position: str, cells: Mapping[str, object], identifying: Iterable[object]) -> Note | BadRow:
        fields: dict[str, Any] = {"text": ""}
        for name, cell in cells.items():
            try:
                fields[name] = self._parsers[name](cell)
            except BadValueError as error:
                return BadRow(position, f"{self._column(name)} {error}")
            except SourceError as error:
                raise SourceError(f"{position}: {self._column(name)} {error}") from None
        if reason := self._fault(fields):
            return BadRow(position, reason)
        if (section := fields.pop("section", None)) and fields["text"]:
            fields["text"] = section_line(section, fields["text"])
        identifiers = _identifiers([*map(fields.get, _PERSONAL_IDS), *identifying])
        if len(identifiers) > limits.IDENTIFYING_VALUES:
            return BadRow(position, f"has over {limits.IDENTIFYING_VALUES:,} names and numbers to mask: split the note")
        _settle_patient_and_visit(fields)
        never_updated = "updated_at" in fields and not fields["updated_at"] and not fields.get("deleted")
        return Note(position, never_updated=never_updated, identifiers=identifiers, **fields)

    def _fault(self, fields: Mapping[str, Any]) -> str | None:
        if len(fields["text"]) > limits.NOTE_CHARACTERS:
            return f"{self._column('text')} is over {limits.NOTE_CHARACTERS:,} characters: split the note"
        if fields.get("deleted"):
            return None if fields.get("note_id") or fields["text"] else "a deletion needs a note id"
        return None if fields["text"].strip() else f"{self._column('text')} is empty"

    def _column(self, field: str) -> str:
        return f"column {self._columns[field]}" if field in self._columns else field


def section_line(heading: str, content: str) -> str:
    """One line of an assembled note. Content that opens with its own heading gets no second one."""
    content = content.strip()
    return content if content.startswith((f"{heading}：", f"{heading}:")) else f"{heading}：{content}"


def _settle_patient_and_visit(fields: dict[str, Any]) -> None:
    national_id, inpatient_no, outpatient_no = (
        number if (number := fields.pop(name, None)) and number.strip("0") else None  # zeros stand for none
        for name in ("national_id", "inpatient_no", "outpatient_no")
    )
    # The two are counted apart, so one number can be two people's.
    inpatient_no = inpatient_no or (outpatient_no and f"门诊{outpatient_no}")
    count = fields.pop("visit_count", None)
    # Where patients have numbers of their own, a stand-in for a missing one could be another patient's.
    if "patient_id" not in fields:
        fields["patient_id"] = national_id or inpatient_no
        fields["patient_is_visit"] = bool(inpatient_no and not national_id)
    patient, visit = fields["patient_id"], fields.get("visit_id")
    if visit and patient and visit.isdigit() and len(visit) <= _LONGEST_VISIT_COUNT:
        fields["visit_id"] = f"{patient}#{visit}"  # Everyone has a visit 1.
    elif not visit and count and (owner := inpatient_no or patient):
        fields["visit_id"] = f"{owner}#{count}"
    elif not visit:
        fields["visit_id"] = inpatient_no


def _identifiers(cells: Iterable[object]) -> tuple[str, ...]:
    found: set[str] = set()
    for cell in cells:
        if cell is None:
            continue
        try:
            for item in cell if isinstance(cell, list) else [cell]:
                found.update(map(str.strip, _LIST_SEPARATOR.split(values.to_token(item) or "")))
        except BadValueError:
            continue
    # Masking every "12" or "王" would eat the medicine around it.
    return tuple(sorted(value for value in found if len(value) >= (4 if value.isascii() else 2)))
