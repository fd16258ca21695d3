"""Fresh variations of the training text for each epoch, so that a model learns contexts and not only names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from extraction.records import Entity, Record, Relation
from extraction.schema import Schema
from extraction.training.examples import Example

SWAP_RATE = 0.15
REPUNCTUATE_RATE = 0.12
BLANK_RATE = 0.02


class Mention(NamedTuple):
    text: str
    inner: tuple[tuple[int, int, str], ...] = ()


class NameSwapper:
    """Replaces some entities with other names of the same type, from the corpus or from lists of terms."""

    def __init__(self, records: Iterable[Record], terms: Mapping[str, Sequence[str]], schema: Schema) -> None:
        self._schema = schema
        seen: dict[str, set[Mention]] = defaultdict(set)
        for record in records:
            for outer, inner in _group_nested(record["entities"]):
                entity, nested = record["entities"][outer], [record["entities"][i] for i in inner]
                start = entity["start"]
                places = tuple((e["start"] - start, e["end"] - start, e["type"]) for e in nested)
                seen[entity["type"]].add(Mention(record["text"][start : entity["end"]], places))
        self._pools = {kind: [sorted(mentions)] for kind, mentions in seen.items()}
        for kind, names in terms.items():
            self._pools.setdefault(kind, []).append(self._with_nested(names, kind, seen))

    def _with_nested(self, names: Sequence[str], kind: str, seen: Mapping[str, set[Mention]]) -> list[Mention]:
        """A term has no labels inside it: take what the corpus has nested in that type."""
        type_of = {m.text[start:end]: inner for m in sorted(seen.get(kind, ())) for start, end, inner in m.inner}
        known = re.compile("|".join(map(re.escape, sorted(type_of, key=len, reverse=True))) or "(?!)")
        return [
            Mention(name, tuple((*m.span(), type_of[m[0]]) for m in known.finditer(name) if m[0] != name))
            for name in names
        ]

    def vary(self, record: Record, random: Random) -> Record:
        source, text, position = record["text"], "", 0
        entities: list[Entity] = []
        relations: list[Relation] = []
        moved: dict[int, int] = {}
        for outer, inner in _group_nested(record["entities"]):
            old = record["entities"][outer]
            if old["start"] < position:  # crossing labels cannot be swapped apart
                return record
            text += source[position : old["start"]]
            position, start = old["end"], len(text)
            moved[outer] = len(entities)
            if random.random() < SWAP_RATE:
                mention = random.choice(random.choice(self._pools[old["type"]]))
                text += mention.text
                entities.append({**old, "start": start, "end": len(text)})
                for first, last, kind in mention.inner:
                    relations += [
                        Relation(head=moved[outer], tail=len(entities), type=name)
                        for name, relation in self._schema.relations.items()
                        if relation.nested and old["type"] in relation.heads and kind in relation.tails
                    ]
                    entities.append(Entity(start=start + first, end=start + last, type=kind))
            else:
                text += source[old["start"] : old["end"]]
                for index in (outer, *inner):
                    entity, shift = record["entities"][index], start - old["start"]
                    moved[index] = len(entities)
                    entities.append({**entity, "start": entity["start"] + shift, "end": entity["end"] + shift})
        relations += [
            Relation(head=moved[r["head"]], tail=moved[r["tail"]], type=r["type"])
            for r in record["relations"]
            if r["head"] in moved and r["tail"] in moved
        ]
        return Record(text=text + source[position:], entities=entities, relations=relations)


def _group_nested(entities: Sequence[Entity]) -> list[tuple[int, list[int]]]:
    """The index of each outermost entity, left to right, with those of the entities inside it."""
    groups: list[tuple[int, list[int]]] = []
    for index in sorted(range(len(entities)), key=lambda i: (entities[i]["start"], -entities[i]["end"])):
        if groups and entities[index]["end"] <= entities[groups[-1][0]]["end"]:
            groups[-1][1].append(index)
        else:
            groups.append((index, []))
    return groups


def repunctuate(example: Example, random: Random) -> Example:
    """Now and then, as other hospitals write: spaces for commas, or marks left out."""
    if random.random() >= REPUNCTUATE_RATE:
        return example
    characters = list(example.text)
    free = np.ones(len(characters), dtype=bool)
    for start, end in zip(example.spans.starts, example.spans.ends, strict=True):
        free[start:end] = False
    substitute, share = random.choice(["", " ", ","]), random.random()
    for place, character in enumerate(characters):
        if character in ',、。:" ' and free[place] and random.random() < share:
            characters[place] = substitute if character in ",、" else ""
    kept = np.array([bool(character) for character in characters])
    if not kept.any():
        return example
    new_place = np.cumsum(kept) - 1
    spans = example.spans._replace(starts=new_place[example.spans.starts], ends=new_place[example.spans.ends - 1] + 1)
    hints = None if example.hints is None else example.hints[kept]
    return replace(example, text="".join(characters), boundaries=example.boundaries[kept], spans=spans, hints=hints)
