"""brat's standoff format: a text in NAME.txt, and its labels in NAME.ann."""

import re
from pathlib import Path

from extraction.corpora.files import read_text, split_lines
from extraction.records import Entity, Record, Relation
from extraction.schema import ASSERTIONS

_ENTITY = re.compile(r"(T\S+)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
_RELATION = re.compile(r"R\S+\t(\S+) \S+:(\S+) \S+:(\S+)\s*")
_ATTRIBUTE = re.compile(r"[AM]\S+\t(\S+) (\S+)(?: (\S+))?\s*")
_TRUE = {"true", "yes", "1"}
_ASSERTION_OF = {name: name for name in ASSERTIONS} | {
    **dict.fromkeys(["negation", "negated"], "absent"),
    **dict.fromkeys(["speculation", "speculated", "uncertain"], "possible"),
}


def read_brat(path: Path) -> Record:
    """A span in several pieces becomes the one that covers them. Events, notes and other attributes are ignored."""
    if not path.with_suffix(".txt").is_file():
        raise ValueError(f"{path.with_suffix('.txt').name} is not beside it")
    lines = split_lines(read_text(path))
    for number, line in enumerate(lines, start=1):
        if line.startswith(("T", "R")) and not (_ENTITY.fullmatch(line) or _RELATION.fullmatch(line)):
            raise ValueError(f"line {number} is not an entity or a relation as brat writes them")
    spans = [match.groups() for match in map(_ENTITY.fullmatch, lines) if match]
    pieces = [[[*map(int, piece.split())] for piece in span[2].split(";")] for span in spans]
    text = _labelled_text(read_text(path.with_suffix(".txt")), pieces, [span[3] for span in spans])
    entities = [
        Entity(start=min(own)[0], end=max(own)[1], type=span[1]) for span, own in zip(spans, pieces, strict=True)
    ]
    row_of = {span[0]: row for row, span in enumerate(spans)}

    attributes = (match.groups() for match in map(_ATTRIBUTE.fullmatch, lines) if match)
    if marked := {target: own for name, target, value in attributes if (own := _assertion(name, value))}:
        for label, row in row_of.items():
            entities[row]["assertion"] = marked.get(label, "present")  # brat marks only the exceptions

    links = [match.groups() for match in map(_RELATION.fullmatch, lines) if match]
    if unknown := {end for _, *ends in links for end in ends} - row_of.keys():
        raise ValueError(f"a relation names {min(unknown)}, which is no entity")
    relations = [Relation(head=row_of[head], tail=row_of[tail], type=kind) for kind, head, tail in links]
    return Record(id=path.stem, text=text, entities=entities, relations=relations)


def _assertion(name: str, value: str | None) -> str | None:
    """From `Negation`, `Negation true` or `Assertion absent`."""
    name, value = name.lower(), (value or "true").lower()
    if name == "assertion":
        return _ASSERTION_OF.get(value)
    return _ASSERTION_OF.get(name) if value in _TRUE else None


def _labelled_text(saved: str, pieces: list[list[list[int]]], quotes: list[str]) -> str:
    """The text as brat counted it: a checkout or an editor may since have changed its line ends or its BOM."""

    def misquoted(text: str) -> list[str]:
        found = ("".join(text[start:end] for start, end in own) for own in pieces)
        return [
            quote for own, quote in zip(found, quotes, strict=True) if "".join(own.split()) != "".join(quote.split())
        ]

    unix = saved.replace("\r\n", "\n")
    versions = [mark + own for mark in ("", "\ufeff") for own in (saved, unix, unix.replace("\n", "\r\n"))]
    text = next((version for version in versions if not misquoted(version)), None)
    if text is None:
        raise ValueError(f"the offsets of {min(map(misquoted, versions), key=len)[0]!r} point at other text")
    return text
