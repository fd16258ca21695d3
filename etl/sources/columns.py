"""Which column holds which field."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from etl.sources.column_names import DOCUMENT_NAMES, ENGLISH_SECTIONS, FIELD_NAMES, IDENTIFYING
from etl.sources.errors import SourceError
from extraction.text.sections import HEADINGS

_FIELD_AND_RANK = {
    name: (field, rank)
    for field, ranks in FIELD_NAMES.items()
    for rank, names in enumerate(ranks)
    for name in names.split()
}
_DOCUMENTS = frozenset(DOCUMENT_NAMES.split())
_REMARK = re.compile(r"\((?![月天日周]\)|(?:month|day|week)s?\))[^()]*\)$")  # 年龄(岁) is 年龄; 年龄(月) is not.
_PUNCTUATION = re.compile(r"[\W_]+")
_LONGEST_NAME = 64


@dataclass(frozen=True)
class Layout:
    """Places in a table's rows, counted from 0."""

    names: tuple[str, ...]
    fields: dict[str, int]
    sections: dict[int, str]  # place → heading
    identifying: tuple[int, ...]

    @property
    def has_notes(self) -> bool:
        is_list_of_deletions = self.fields.keys() >= {"note_id", "deleted"}
        return "text" in self.fields or bool(self.sections) or is_list_of_deletions

    @property
    def used(self) -> set[int]:
        return {*self.fields.values(), *self.sections, *self.identifying}

    def mapping(self) -> dict[str, str]:
        sections = {"text": "+".join(self.names[place] for place in self.sections)} if self.sections else {}
        return sections | {field: self.names[place] for field, place in self.fields.items()}


def name_key(cell: object) -> str:
    """A column name as the word lists spell it."""
    if not isinstance(cell, str) or len(cell) > _LONGEST_NAME:
        return ""
    name = unicodedata.normalize("NFKC", cell).strip().lower()
    return _PUNCTUATION.sub("", _REMARK.sub("", name) or name)


def count_known(cells: Sequence[object], chosen: Mapping[str, str]) -> int:
    """How many of the cells are the name of a field or a section."""
    named = {name_key(part) for name in chosen.values() for part in (name, *name.split("+"))}
    keys = set(map(name_key, cells)) - {""}
    return sum(key in _FIELD_AND_RANK or key in named or bool(_heading(key)) for key in keys)


def names_text(cells: Sequence[object], chosen: Mapping[str, str]) -> bool:
    """Whether one of the cells names a column of whole notes."""
    keys = set(map(name_key, cells)) - {""}
    return name_key(chosen.get("text")) in keys or any(_FIELD_AND_RANK.get(key) == ("text", 0) for key in keys)


def may_be_used(name: str, chosen: Mapping[str, str]) -> bool:
    """False if a column of this name makes no difference to any layout."""
    name = _trimmed(name)
    if count_known([name], chosen) or IDENTIFYING.search(name_key(name)):
        return True
    return any(name in choice for choice in chosen.values())  # a name can be chosen though it has no key


def find_layout(header: Sequence[object], chosen: Mapping[str, str]) -> Layout:
    """`chosen` holds the operator's own choices, which override the usual names."""
    names = tuple(map(_trimmed, header))
    keys = [name_key(name) for name in names]
    identifying = tuple(place for place, key in enumerate(keys) if IDENTIFYING.search(key))
    taken = {place for name in chosen.values() for place in _places_of(name, names)}
    free = {place: key for place, key in enumerate(keys) if place not in taken}

    text, sections = _chosen_text(chosen["text"], names) if "text" in chosen else _usual_text(free)
    candidates = {"text": text}
    for field in list(FIELD_NAMES)[1:]:
        candidates[field] = _places_of(chosen[field], names) if field in chosen else _best_ranked(field, free)
    if "patient_id" in chosen or candidates["patient_id"]:
        candidates["national_id"] = []  # It is only masked, so a rounded one must not cost the row.
    if "visit_id" in chosen:
        candidates["visit_count"] = []

    layout = Layout(names, {field: found[0] for field, found in candidates.items() if found}, sections, identifying)
    if layout.has_notes:
        for field, found in candidates.items():
            _require_one(field, [names[place] for place in found], chosen.get(field))
    return layout


def _trimmed(cell: object) -> str:
    return "" if cell is None else str(cell).strip("\ufeff \t\n")


def _require_one(field: str, found: list[str], chosen: str | None) -> None:
    if len(found) > len(set(found)):
        raise SourceError(f"more than one column is called {Counter(found).most_common(1)[0][0]}: rename all but one")
    if len(found) > 1:
        raise SourceError(
            f"columns {' and '.join(found)} could each be {field}: choose with --column {field}={found[0]}"
        )
    if chosen and not found and field != "text":
        raise SourceError(f"there is no column {chosen}: correct --column {field}={chosen}")


def _places_of(name: str, names: Sequence[str]) -> list[int]:
    if not name:
        return []
    exact = [place for place, other in enumerate(names) if other == name]
    key = name_key(name)
    return exact or [place for place, other in enumerate(names) if key and name_key(other) == key]


def _best_ranked(field: str, keys: Mapping[int, str]) -> list[int]:
    known = {place: _FIELD_AND_RANK[key] for place, key in keys.items() if key in _FIELD_AND_RANK}
    ranks = {place: rank for place, (owner, rank) in known.items() if owner == field}
    best = min(ranks.values(), default=None)
    return [place for place, rank in ranks.items() if rank == best]


def _chosen_text(choice: str, names: Sequence[str]) -> tuple[list[int], dict[int, str]]:
    """One column, or sections joined by "+"."""
    if whole := _places_of(choice, names):
        return whole, {}
    parts = [_places_of(part.strip(), names) for part in choice.split("+")]
    if not all(parts):
        return [], {}
    return [], {place: _heading(name_key(names[place])) or names[place] for part in parts for place in part}


def _usual_text(keys: Mapping[int, str]) -> tuple[list[int], dict[int, str]]:
    text = _best_ranked("text", keys)
    sections = {
        place: heading for place, key in keys.items() if key not in _FIELD_AND_RANK and (heading := _heading(key))
    }
    if not text and len(sections) == 1 and keys[next(iter(sections))] in _DOCUMENTS:
        return list(sections), {}
    if text and len(sections) > 1 and _FIELD_AND_RANK[keys[text[0]]] != ("text", 0):
        return [], sections  # Beside sections, "note" is a remark.
    return text, sections


def _heading(key: str) -> str | None:
    return key if key in HEADINGS or key in _DOCUMENTS else ENGLISH_SECTIONS.get(key)
