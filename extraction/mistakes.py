"""Lists where predictions differ from labels, each with its sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.records import Record
from extraction.scoring import Fact, Span, entity_facts, triple_facts

CONTEXT = 80
_SENTENCE_END = re.compile(r"[。！？!?\r\n]")


class Mistake(NamedTuple):
    record: str
    kind: str
    start: int
    labelled: str | None
    predicted: str | None
    sentence: str


def find_mistakes(labelled: Sequence[Record], predicted: Sequence[Record]) -> Iterator[Mistake]:
    for number, (truth, prediction) in enumerate(zip(labelled, predicted, strict=True), start=1):
        text, mistakes = truth["text"], []
        for kind, true, said in (*_entity_mistakes(truth, prediction), *_triple_mistakes(truth, prediction)):
            spans = [span for fact in (true, said) if fact for span in fact.spans]
            start, end = min(span.start for span in spans), max(span.end for span in spans)
            shown = _show(true, text), _show(said, text)
            mistakes.append(Mistake(truth.get("id", str(number)), kind, start, *shown, _sentence(text, start, end)))
        yield from sorted(mistakes, key=lambda mistake: mistake.start)


def _entity_mistakes(truth: Record, prediction: Record) -> Iterator[tuple[str, Fact | None, Fact | None]]:
    true, said = (
        dict(zip(entity_facts(record), (e.get("assertion") for e in record["entities"]), strict=True))
        for record in (truth, prediction)
    )
    spare = [fact for fact in said if fact not in true]
    for fact, assertion in true.items():
        if fact in said:
            if assertion and said[fact] and assertion != said[fact]:
                one, another = (fact._replace(type=f"{fact.type}, {own}") for own in (assertion, said[fact]))
                yield "assertion", one, another
            continue
        retyped = (("type", other) for other in spare if other.spans[0][:2] == fact.spans[0][:2])
        shifted = (("boundary", other) for other in spare if other.overlaps(fact))
        kind, other = next(retyped, None) or next(shifted, None) or ("missed", None)
        if other:
            spare.remove(other)
        yield kind, fact, other
    yield from (("spurious", None, fact) for fact in spare)


def _triple_mistakes(truth: Record, prediction: Record) -> Iterator[tuple[str, Fact | None, Fact | None]]:
    true, said = set(triple_facts(truth)), set(triple_facts(prediction))
    yield from (("missed triple", fact, None) for fact in sorted(true - said))
    yield from (("spurious triple", None, fact) for fact in sorted(said - true))


def _show(fact: Fact | None, text: str) -> str | None:
    def quote(span: Span) -> str:
        return text[span.start : span.end]

    return f"{' → '.join(map(quote, fact.spans))} ({fact.type})" if fact else None


def _sentence(text: str, start: int, end: int) -> str:
    before = _SENTENCE_END.split(text[max(0, start - CONTEXT) : start])[-1]
    return before + text[start:end] + _SENTENCE_END.split(text[end : end + CONTEXT])[0]
