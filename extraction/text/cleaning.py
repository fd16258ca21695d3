"""Normalises a note for the model, and remembers where each character came from."""

import html
import re
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from opencc import OpenCC

from extraction.code_points import code_points
from extraction.ragged import Ints

_LOOKALIKES = {
    variant: plain
    for plain, variants in {
        "(": "[{【〔〖",
        ")": "]}】〕〗",
        '"': "“”„‘’「」『』",
        "-": "‐‒–—―−",
        ":": "∶",
        "~": "〜",
        "\n": "\r\v\f\x85\u2028\u2029",
        " ": "\t",
    }.items()
    for variant in variants
}
# NFKC would turn 10⁹ into 109, ①2型 into 12型, and ℃ into two characters.
_KEPT = re.compile("[⁰¹²³⁴-⁹①-⒛¼-¾℃…]")
_INVISIBLE = {"Cc", "Cf", "Cs", "Me", "Mn"}

_BLOCK_TAGS = "blockquote|body|br|caption|div|h[1-6]|head|hr|html|li|ol|p|pre|section|table|tbody|thead|title|tr|ul"
_INLINE_TAGS = "a|b|big|center|col|colgroup|em|font|i|img|label|link|meta|o:p|small|span|strong|sub|u"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)|\s+nowrap)*\s*/?"""
# Only known tags: clinicians write <3cm and >5mm in one sentence.
_TAG = re.compile(
    rf"<(?:/?(?:(?P<block>{_BLOCK_TAGS})|(?P<cell>t[dh])|{_INLINE_TAGS}){_ATTRIBUTES}"
    rf"|(?P<power>sup){_ATTRIBUTES}|/sup|(?P<code>style|script)\b[^<>]*>[^<]*</(?P=code)|(?:!doctype|!--|\?xml)[^<>]*)>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z]\w{1,9};)")
_SPACES = re.compile(r"  +")

_to_simplified = OpenCC("t2s").convert


def _fold(character: str) -> str:
    if character == "\n" or _KEPT.match(character):
        return character
    if character not in _LOOKALIKES and unicodedata.category(character) in _INVISIBLE:
        return ""
    plain = _to_simplified(unicodedata.normalize("NFKC", character).lower())
    return "".join(_LOOKALIKES.get(part, part) for part in plain)


class _Translation(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code_point: int) -> str:
        return self.setdefault(code_point, self._translate(chr(code_point)))


_FOLDED = _Translation(_fold)
_FOLDED_LENGTH = _Translation(lambda character: chr(len(_FOLDED[ord(character)])))
# The same as an array, which is far quicker, for the characters met so far that fold to exactly one. The rest have 0.
_FOLDED_TO_ONE = np.zeros(sys.maxunicode + 1, dtype="<u4")


def _fold_one_for_one(text: str) -> str | None:
    """None if a character is dropped or becomes several."""
    points = code_points(text)
    folded = _FOLDED_TO_ONE.take(points)
    if np.count_nonzero(folded) < len(text):
        for code_point in set(points[folded == 0].tolist()):
            if len(_FOLDED[code_point]) != 1:
                return None
            _FOLDED_TO_ONE[code_point] = ord(_FOLDED[code_point])
        folded = _FOLDED_TO_ONE.take(points)
    return str(folded.data, "utf-32-le")


@dataclass(frozen=True)
class Cleaned:
    """`text[i]` came from `source[starts[i]:ends[i]]`."""

    text: str
    starts: Ints
    ends: Ints

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        return int(self.starts[start]), int(self.ends[end - 1])

    def substitute(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> "Cleaned":
        """Like `re.sub`, for replacements no longer than what they replace."""
        kept = np.ones(len(self.text), dtype=bool)
        ends = self.ends.copy()

        def track(match: re.Match[str]) -> str:
            replacement = replace(match)
            if replacement != match[0]:
                last = match.start() + len(replacement)
                kept[last : match.end()] = False
                ends[match.start() : last] = ends[match.end() - 1]
            return replacement

        text = pattern.sub(track, self.text)
        return Cleaned(text, self.starts[kept], ends[kept])

    def fold(self) -> "Cleaned":
        if text := _fold_one_for_one(self.text):
            return Cleaned(text, self.starts, self.ends)
        lengths = np.frombuffer(self.text.translate(_FOLDED_LENGTH).encode("ascii"), dtype=np.uint8)
        return Cleaned(self.text.translate(_FOLDED), self.starts.repeat(lengths), self.ends.repeat(lengths))


def clean(source: str) -> Cleaned:
    """Half-width, lower-case, simplified text without HTML, invisible characters or runs of spaces."""
    positions = np.arange(len(source) + 1, dtype=np.int32)
    cleaned = Cleaned(source, positions[:-1], positions[1:])
    if "&" in source:
        cleaned = cleaned.substitute(_ENTITY, _unescape)
    if "<" in cleaned.text:
        cleaned = cleaned.substitute(_TAG, _stand_in)
    cleaned = cleaned.fold()
    return cleaned.substitute(_SPACES, lambda _: " ") if "  " in cleaned.text else cleaned


def _unescape(entity: re.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]}")
    return character if len(character) <= 1 else entity[0]


def _stand_in(tag: re.Match[str]) -> str:
    return {"block": "\n", "cell": " ", "power": "^"}.get(tag.lastgroup or "", "")
