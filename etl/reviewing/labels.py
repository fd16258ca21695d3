"""One note's entities and relations, and what each verdict does to them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from extraction.models.spans import Spans, find_clashes
from extraction.schema import Schema
from extraction.text.cleaning import clean
from warehouse.reviews import Review


class Label(NamedTuple):
    start: int
    end: int
    type: str
    assertion: str | None

    def is_at(self, other: "Label") -> bool:
        return self[:3] == other[:3]

    def overlaps(self, other: "Label") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(eq=False)
class Mention:
    label: Label
    id: int = 0  # none yet
    score: float = 1.0
    reviewed: bool = True


@dataclass(eq=False)
class Link:
    head: Mention
    tail: Mention
    type: str
    score: float = 1.0
    reviewed: bool = True


def is_blank(text: str) -> bool:
    """Newer masking may have starred out what a reviewer once saw."""
    return not clean(text).text.strip("* \n")


class Labels:
    """The verdicts may have been given on another model's findings: what a reviewer vouched for is put in."""

    def __init__(self, text: str, findings: dict[str, Any], schema: Schema) -> None:
        self._text, self._schema = text, schema
        by_id = {own: Mention(Label(*label), own, score, False) for own, *label, score in findings["entities"]}
        self.mentions = list(by_id.values())
        self.links = [Link(by_id[h], by_id[t], kind, score, False) for h, t, kind, score in findings["relations"]]

    def apply(self, review: Review) -> None:
        if review.kind == "relation":
            self._judge_relation(review.seen, review.verdict == "accept")
        elif review.verdict == "reject":
            self.mentions = [own for own in self.mentions if not own.label.is_at(Label(**review.seen))]
        elif wanted := self._fitted(Label(**review.wanted or review.seen)):
            self._place(Label(**review.seen), wanted)
        self.mentions.sort(key=lambda own: (own.label.start, -own.label.end, own.label.type))
        self.links = [link for link in self.links if self._may_stand(link)]

    def _place(self, seen: Label, wanted: Label) -> None:
        rivals = self._rivals(wanted)
        # Taking an entity's place keeps its id and its relations.
        candidates = [own for label in (seen, wanted) for own in self.mentions if own.label.is_at(label)]
        candidates += [rival for rival in rivals if rival.label.type == wanted.type]
        placed = next(iter(candidates), Mention(wanted))
        placed.label, placed.score, placed.reviewed = wanted, 1.0, True
        self.mentions = [placed, *(own for own in self.mentions if own is not placed and own not in rivals)]

    def _judge_relation(self, seen: dict[str, Any], accepted: bool) -> None:
        head, tail = (self._find_end(Label(**seen[end]), accepted) for end in ("head", "tail"))
        self.links = [link for link in self.links if (link.head, link.tail, link.type) != (head, tail, seen["type"])]
        if accepted and head and tail:
            self.links.append(Link(head, tail, seen["type"]))

    def _find_end(self, label: Label, vouched: bool) -> Mention | None:
        alike = [own for own in self.mentions if own.label.type == label.type and own.label.overlaps(label)]
        if alike:
            return max(alike, key=lambda own: own.label.is_at(label))
        if vouched and (fitted := self._fitted(label)) and not self._rivals(fitted):
            self.mentions.append(Mention(fitted))
            return self.mentions[-1]
        return None

    def _fitted(self, label: Label) -> Label | None:
        if label.type not in self._schema.entities or is_blank(self._text[label.start : label.end]):
            return None
        asserted = self._schema.entities[label.type].asserted
        return label._replace(assertion=(label.assertion or "present") if asserted else None)

    def _rivals(self, label: Label) -> list[Mention]:
        """Those that cannot stand beside it."""

        def clashes(other: Label) -> bool:
            starts, ends = (label.start, other.start), (label.end, other.end)
            numbers = [[*self._schema.entities].index(name) for name in (label.type, other.type)]
            spans = Spans(np.array(starts), np.array(ends), np.array(numbers), np.ones(2))
            return bool(find_clashes(spans.take(spans.reading_order()), self._schema).any())

        return [own for own in self.mentions if own.label.overlaps(label) and clashes(own.label)]

    def _may_stand(self, link: Link) -> bool:
        relation = self._schema.relations.get(link.type)
        if not relation or link.head is link.tail or link.head not in self.mentions or link.tail not in self.mentions:
            return False
        return link.head.label.type in relation.heads and link.tail.label.type in relation.tails
