"""Finds the free text that cleaning drops but the stored note keeps: HTML attributes, comments and scripts.

No model reads it and no fact comes from it, so all of it is masked, whatever it looks like.
"""

import re
from collections.abc import Iterator

import numpy as np

from etl.masking.patterns import Span
from etl.masking.wordlists.fields import LAYOUT_ATTRIBUTES
from extraction.text.cleaning import Cleaned
from extraction.text.patterns import any_of

# Cleaning also drops tags that arrive escaped.
_OPEN, _CLOSE, _QUOTE = (
    rf"(?:{plain}|&(?:amp;){{0,3}}(?:{escaped});)"
    for plain, escaped in (("<", "lt|#60|#x3c"), (">", "gt|#62|#x3e"), ('"', "quot|#34|#x22"))
)
_FREE_TEXT = re.compile(
    rf"(?:!--|!doctype(?! html)|(?<!/)\b(?:script|style(?!\s*+=))(?:(?!{_CLOSE}).){{0,200}}+{_CLOSE})"
    rf"(?P<body>(?:(?!(?:--)?{_CLOSE}|{_OPEN}).)*+)"
    rf"|(?<![\w:-])(?P<attribute>[\w:-]++)\s*+=\s*+"
    rf"(?:{_QUOTE}(?P<quoted>(?:(?!{_QUOTE}).)*+)|'(?P<single>[^']*+)|(?P<bare>(?:(?!{_CLOSE})\S)++))",
    re.IGNORECASE | re.DOTALL,
)
_LAYOUT_ATTRIBUTE = re.compile(any_of(LAYOUT_ATTRIBUTES), re.IGNORECASE)
_MORE_THAN_LAYOUT = re.compile(r"[^ -~]|[@&]|url|(?<![#\d])\d{5}", re.IGNORECASE)
_SHORTEST = len("a b=c")


def find_hidden_text(source: str, cleaned: Cleaned) -> Iterator[Span]:
    """Spans of `source`, unlike those of the other rules."""
    if "<" not in source and "&" not in source:
        return
    for start, end in _dropped_stretches(source, cleaned):
        for match in _FREE_TEXT.finditer(source, start, end):
            value = match.lastgroup or 0
            is_layout = _LAYOUT_ATTRIBUTE.fullmatch(match["attribute"] or "")
            if not is_layout or _MORE_THAN_LAYOUT.search(match[value]):
                yield match.span(value)


def _dropped_stretches(source: str, cleaned: Cleaned) -> Iterator[Span]:
    starts = np.append(0, cleaned.starts + 1)
    ends = np.append(cleaned.starts, len(source))
    long_enough = ends - starts >= _SHORTEST
    return zip(starts[long_enough].tolist(), ends[long_enough].tolist(), strict=True)
