"""Scores predicted records against labelled ones.

Strictly, an entity is right only with its start, end and type, and a triple only with both entities and its
type. The relaxed figures ask only that spans overlap.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from extraction.corpora.overlaps import nests, overlapping
from extraction.ragged import Floats, Ints
from extraction.records import Entity, Record
from extraction.schema import Schema

RESAMPLINGS = 1000
_STRETCH = 64  # characters
_COORDINATED = re.compile(r".[、和及与或].")


class Span(NamedTuple):
    start: int
    end: int
    type: str

    def overlaps(self, other: "Span") -> bool:
        return self.type == other.type and self.start < other.end and other.start < self.end


class Fact(NamedTuple):
    """An entity has one span, a triple two."""

    type: str
    spans: tuple[Span, ...]

    def overlaps(self, other: "Fact") -> bool:
        return self.type == other.type and all(map(Span.overlaps, self.spans, other.spans))


@dataclass
class Tally:
    labelled: int = 0
    predicted: int = 0
    exact: int = 0
    overlapping_labelled: int = 0
    overlapping_predicted: int = 0

    def figures(self) -> dict[str, float]:
        precision, recall = _percent(self.exact, self.predicted), _percent(self.exact, self.labelled)
        relaxed_precision = _percent(self.overlapping_predicted, self.predicted)
        return {
            "precision": precision,
            "recall": recall,
            "f1": _percent(2 * self.exact, self.predicted + self.labelled),
            "relaxed_precision": relaxed_precision,
            "relaxed_f1": _harmonic(relaxed_precision, _percent(self.overlapping_labelled, self.labelled)),
            "support": self.labelled,
        }


def entity_facts(record: Record) -> list[Fact]:
    return [Fact(entity["type"], (_span(entity),)) for entity in record["entities"]]


def triple_facts(record: Record) -> list[Fact]:
    spans = [_span(entity) for entity in record["entities"]]
    return [Fact(r["type"], (spans[r["head"]], spans[r["tail"]])) for r in record["relations"]]


def overlapped(facts: Collection[Fact], others: Collection[Fact]) -> set[Fact]:
    """Those that overlap one of the others. Each meets only the others near it, since a paper has thousands."""

    def stretches(fact: Fact) -> range:
        return range(fact.spans[0].start // _STRETCH, fact.spans[0].end // _STRETCH + 1)

    near = defaultdict(list)
    for other in others if facts else ():
        for stretch in stretches(other):
            near[stretch].append(other)
    return {fact for fact in facts if any(fact.overlaps(other) for at in stretches(fact) for other in near[at])}


def score(labelled: Sequence[Record], predicted: Sequence[Record], schema: Schema | None = None) -> dict[str, Any]:
    """Figures in percent. With a schema, also for the triples whose scores reach its thresholds."""
    notes = list(zip(labelled, predicted, strict=True))
    triples = confident = _summarise([_tally(triple_facts(a), triple_facts(b)) for a, b in notes])
    if schema:
        confident = _summarise([_tally(triple_facts(a), triple_facts(_confident(b, schema))) for a, b in notes])
    return {
        "entities": _summarise([_tally(entity_facts(a), entity_facts(b)) for a, b in notes]),
        "nested_entities": _score_subset(notes, _nested),
        "coordinated_entities": _score_subset(notes, _coordinated),
        "triples": triples,
        "confident_triples": confident,
        "assertions": _score_assertions(notes),
    }


def _nested(record: Record) -> set[Span]:
    """Those that hold another entity, or lie in one."""
    return {_span(entity) for pair in overlapping(record["entities"]) if nests(*pair) for entity in pair}


def _coordinated(record: Record) -> set[Span]:
    """Those that hold a list, as 结缔组织、淋巴组织增生 does."""
    return {_span(e) for e in record["entities"] if _COORDINATED.search(record["text"], e["start"], e["end"])}


def _score_subset(notes: list[tuple[Record, Record]], choose: Callable[[Record], set[Span]]) -> dict[str, float]:
    """Each side's own members are looked for among all that the other side has."""

    def found(own: Record, other: Record) -> list[bool]:
        chosen = choose(own)
        everything = set(map(_span, other["entities"] if chosen else ()))
        return [span in everything for span in chosen]

    recalled = [hit for truth, prediction in notes for hit in found(truth, prediction)]
    right = [hit for truth, prediction in notes for hit in found(prediction, truth)]
    precision, recall = _percent(sum(right), len(right)), _percent(sum(recalled), len(recalled))
    return {"precision": precision, "recall": recall, "f1": _harmonic(precision, recall), "support": len(recalled)}


def _confident(record: Record, schema: Schema) -> Record:
    kept = [r for r in record["relations"] if r["score"] >= schema.relations[r["type"]].threshold]
    return {**record, "relations": kept}


def _tally(labels: list[Fact], predictions: list[Fact]) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    labelled, predicted = set(labels), set(predictions)
    nearly_found, nearly_right = overlapped(labelled - predicted, predicted), overlapped(predicted - labelled, labelled)
    for fact in labelled:
        tally = tallies[fact.type]
        tally.labelled += 1
        tally.overlapping_labelled += fact in predicted or fact in nearly_found
    for fact in predicted:
        tally, is_exact = tallies[fact.type], fact in labelled
        tally.predicted += 1
        tally.exact += is_exact
        tally.overlapping_predicted += is_exact or fact in nearly_right
    return tallies


def _summarise(notes: list[dict[str, Tally]]) -> dict[str, Any]:
    place = {name: at for at, name in enumerate(sorted({name for tallies in notes for name in tallies}))}
    counts = np.zeros((len(notes), len(place), len(fields(Tally))))
    for note, tallies in enumerate(notes):
        for name, tally in tallies.items():
            counts[note, place[name]] = [*vars(tally).values()]
    # One at a time: the draws of all the resamplings would take 8 kB a note.
    random, chances = np.random.default_rng(0), np.full(len(notes), 1 / len(notes))
    resampled = np.array([np.tensordot(random.multinomial(len(notes), chances), counts, 1) for _ in range(RESAMPLINGS)])
    totals = counts.sum(axis=0).astype(np.int64)
    types = {name: _figures(totals[at], resampled[:, at]) for name, at in place.items()}
    macro = round(sum(figures["f1"] for figures in types.values()) / max(len(types), 1), 2)
    return {**_figures(totals.sum(axis=0), resampled.sum(axis=1)), "macro_f1": macro, "types": types}


def _figures(total: Ints, resampled: Floats) -> dict[str, Any]:
    """From the tally of all the notes, and that of each resampling of them."""
    labelled, predicted, exact = resampled.T[:3]
    f1 = (200 * exact / np.maximum(labelled + predicted, 1))[labelled + predicted > 0]
    interval = np.percentile(f1, [2.5, 97.5]).round(1).tolist() if len(f1) else None
    return {**Tally(*total.tolist()).figures(), "f1_interval": interval}


def _score_assertions(notes: list[tuple[Record, Record]]) -> dict[str, float]:
    """Over the entities that were found exactly."""
    verdicts = []
    for labelled, predicted in notes:
        truth = {_span(entity): entity.get("assertion") for entity in labelled["entities"]}
        verdicts += [(e.get("assertion"), truth[_span(e)]) for e in predicted["entities"] if truth.get(_span(e))]
    called_present = [true for said, true in verdicts if said == "present"]
    return {
        "accuracy": _percent(sum(said == true for said, true in verdicts), len(verdicts)),
        "present_precision": _percent(called_present.count("present"), len(called_present)),
        "support": len(verdicts),
    }


def _span(entity: Entity) -> Span:
    return Span(entity["start"], entity["end"], entity["type"])


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def _harmonic(precision: float, recall: float) -> float:
    return round(2 * precision * recall / (precision + recall), 2) if precision + recall else 0.0
