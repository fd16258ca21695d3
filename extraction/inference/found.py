"""What a model found in its windows, before that is placed in the notes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extraction.ragged import Floats, Ints, expand, row_starts


class Found(NamedTuple):
    """Six arrays over entities, whose places count from their sentence's start; then four over relations.

    A sentence's entities stand together, in reading order.
    """

    sentences: Ints
    starts: Ints
    ends: Ints
    types: Ints
    scores: Floats
    assertions: Ints
    heads: Ints
    tails: Ints
    relations: Ints
    relation_scores: Floats

    @staticmethod
    def join(parts: Sequence["Found"]) -> "Found":
        firsts = row_starts(np.array([len(part.starts) for part in parts], dtype=np.int64))
        shifted = [p._replace(heads=p.heads + n, tails=p.tails + n) for p, n in zip(parts, firsts, strict=True)]
        nothing = [np.zeros(0, dtype=np.int8)] * len(Found._fields)
        return Found(*map(np.concatenate, zip(nothing, *shifted, strict=True)))

    def copied(self, originals: Ints) -> "Found":
        """Gives each sentence, in order, what was found in its original."""
        sentences, entities = _copy_runs(self.sentences, originals)
        of_link, links = _copy_runs(self.sentences[self.heads], originals)
        # A sentence's entities move together, so a relation's ends move as far as the first of them did.
        first_copy = np.searchsorted(sentences, of_link)
        heads, tails = (ends[links] + first_copy - entities[first_copy] for ends in (self.heads, self.tails))
        own = (column[entities] for column in (self.starts, self.ends, self.types, self.scores, self.assertions))
        return Found._make([sentences, *own, heads, tails, self.relations[links], self.relation_scores[links]])


def _copy_runs(sentence_of_row: Ints, originals: Ints) -> tuple[Ints, Ints]:
    """For each row of the copies: its sentence, and the row that it copies."""
    counts = np.bincount(sentence_of_row, minlength=len(originals))
    sentences, places = expand(row_starts(counts)[originals], counts[originals])
    return sentences, np.argsort(sentence_of_row, kind="stable")[places]
