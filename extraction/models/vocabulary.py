"""One token a character, so that offsets are exact by construction."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from extraction.code_points import code_points
from extraction.ragged import Ints, Mask, row_starts

# Cleaned text holds no control characters, which frees the first four for these marks.
RESERVED = "\x00\x01\x02\x03,;、 "
PAD, UNKNOWN, OPEN, CLOSE, COMMA, SEMICOLON, LIST_COMMA, SPACE = range(len(RESERVED))


@dataclass(frozen=True)
class Batch:
    """Sentences end to end, each between OPEN and CLOSE. Models count positions along `tokens`."""

    tokens: Ints
    lengths: Ints

    @cached_property
    def starts(self) -> Ints:
        return row_starts(self.lengths)

    def sentence_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, side="right") - 1

    @cached_property
    def marks(self) -> Ints:
        """The positions of OPEN and CLOSE."""
        return np.concatenate([self.starts, self.starts + self.lengths - 1])

    @cached_property
    def real(self) -> Mask:
        """[sentence, token]: which places are no padding."""
        return np.arange(self.lengths.max()) < self.lengths[:, None]

    def pad(self, values: Ints) -> Ints:
        """From one value a token to [sentence, token]."""
        padded = np.full(self.real.shape, PAD)
        padded[self.real] = values
        return padded


@dataclass(frozen=True)
class Vocabulary:
    characters: str

    @classmethod
    def covering(cls, texts: Iterable[str], known: Iterable[str] = ()) -> Self:
        """The known characters, and those that the texts use often enough to learn."""
        counts = Counter("".join(texts))
        wanted = {*known, *(character for character, count in counts.items() if count > 1)}
        return cls(RESERVED + "".join(sorted(wanted - set(RESERVED))))

    def encode(self, texts: Sequence[str]) -> Batch:
        joined = RESERVED[OPEN] + (RESERVED[CLOSE] + RESERVED[OPEN]).join(texts) + RESERVED[CLOSE]
        return Batch(self._token_of.take(code_points(joined), mode="clip"), np.array([*map(len, texts)]) + 2)

    @cached_property
    def _token_of(self) -> Ints:
        known = code_points(self.characters)
        tokens = np.full(known.max() + 2, UNKNOWN)
        tokens[known] = np.arange(len(known))
        return tokens
