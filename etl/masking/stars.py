"""Runs every rule on the cleaned note, and stars out what they find in the source."""

from collections.abc import Iterable
from functools import lru_cache

from etl.masking.addresses import find_addresses
from etl.masking.hidden import find_hidden_text
from etl.masking.names import find_names
from etl.masking.numbers import find_numbers
from etl.masking.patterns import Span
from etl.masking.recurrences import find_recurrences
from extraction.text.cleaning import clean

# Raise this with any change to a rule or a word list, so that stored notes can be masked anew.
RULES_VERSION = 1

# Real notes settle in two passes. The limits keep the time linear on input built to go on and on.
_MOST_PASSES = 5
_MOST_NAMES_FOLLOWED = 200


def mask(text: str, identifiers: Iterable[str] = ()) -> str:
    """`text` with `*` for each character of an identifier. `identifiers` are the row's own values."""
    known = [*map(_cleaned_value, identifiers)]
    # Stars can bare an identifier that ran into its neighbour, so go on until nothing is left.
    for _ in range(_MOST_PASSES):
        masked = _star_out(text, _find_identifiers(text, known))
        if masked == text:
            break
        text = masked
    return text


@lru_cache
def _cleaned_value(identifier: str) -> str:
    return clean(identifier).text


def _find_identifiers(source: str, known: list[str]) -> list[Span]:
    cleaned = clean(source)
    text = cleaned.text
    hidden = list(find_hidden_text(source, cleaned))
    name_spans = list(find_names(text))
    names = [text[start:end] for start, end in name_spans]
    if hidden:
        unseen = clean("\n".join(source[start:end] for start, end in hidden)).text
        names += [unseen[start:end] for start, end in find_names(unseen)]
    followed = list(dict.fromkeys(names))[:_MOST_NAMES_FOLLOWED]
    spans = {
        *name_spans,
        *find_numbers(text),
        *find_addresses(text),
        *find_recurrences(text, known + followed),
    }
    return hidden + [cleaned.source_span(*span) for span in spans]


def _star_out(source: str, spans: list[Span]) -> str:
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [source[done:start], "*" * (end - max(start, done))]
            done = end
    return "".join(pieces) + source[done:]
