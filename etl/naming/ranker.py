"""Learns from a hospital's pairs which differences between two names are harmless, and so codes look-alikes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from extraction.ragged import Ints

_NEIGHBOURS = 12
_COMMONEST = 1000  # A piece shared by more examples finds no neighbours: it would make the search quadratic.
_CHUNK = 1000
_MOST_LESSONS = 10_000
_MEASURE_SCALE, _PIECE_SCALE = 3.0, 0.4  # The smaller its scale, the more evidence a feature needs.


class Example(NamedTuple):
    """A text known to have a term. A term is its own first example."""

    text: str
    term: int


class Ranker:
    def __init__(self, terms: Sequence[str], pairs: Sequence[Example]) -> None:
        self._examples = [*(Example(text, term) for term, text in enumerate(terms)), *pairs]
        self._terms = np.array([example.term for example in self._examples])
        self._is_pair = np.arange(len(self._examples)) >= len(terms)
        self._vectorizer = CountVectorizer(analyzer=_pieces, binary=True, dtype=np.float32)
        self._pieces = self._vectorizer.fit_transform(example.text for example in self._examples)
        examples_with = self._pieces.getnnz(axis=0)
        self._rarest = np.log(len(self._examples))
        self._weights = np.log(len(self._examples) / examples_with).astype(np.float32) + 0.1
        self._masses = self._pieces @ self._weights
        self._index = self._pieces.multiply(self._weights * (examples_with <= _COMMONEST)).T.tocsr()
        self._index.eliminate_zeros()
        self._uses = np.bincount(self._terms[self._is_pair], minlength=len(terms))
        self._model = self._learn(pairs)

    def rank(self, texts: Sequence[str], least_chance: float) -> Iterator[list[tuple[float, Example]]]:
        """For each text, the examples likely to have its term, with that chance, likeliest first."""
        for start in range(0, len(texts), _CHUNK):
            chunk = texts[start : start + _CHUNK]
            ranked: list[list[tuple[float, Example]]] = [[] for _ in chunk]
            rows, examples, features = self._candidates(chunk, is_lesson=False)
            if len(rows) and self._model:
                chances = self._model.predict_proba(features)[:, 1]
                for at in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= least_chance)].tolist():
                    ranked[rows[at]].append((float(chances[at]), self._examples[examples[at]]))
            yield from ranked

    def _learn(self, pairs: Sequence[Example]) -> LogisticRegression | None:
        """Each pair's name is coded as if it were new, from the terms and the other pairs."""
        right = defaultdict(set)
        for text, term in pairs:
            right[text].add(term)
        texts = sorted(right)[:: len(right) // _MOST_LESSONS + 1]
        features, labels = [], []
        for start in range(0, len(texts), _CHUNK):
            chunk = texts[start : start + _CHUNK]
            rows, examples, block = self._candidates(chunk, is_lesson=True)
            features.append(block)
            labels += [term in right[chunk[row]] for row, term in zip(rows, self._terms[examples], strict=True)]
        if len(set(labels)) < 2:
            return None
        # The intercept is a feature, so that it is held back like the others.
        model = LogisticRegression(solver="newton-cg", tol=1e-6, fit_intercept=False)
        return model.fit(sparse.vstack(features), labels)

    def _candidates(self, texts: Sequence[str], is_lesson: bool) -> tuple[Ints, Ints, sparse.csr_matrix]:
        pieces = self._vectorizer.transform(texts)
        unseen = np.array([len(_pieces(text)) for text in texts]) - pieces.getnnz(axis=1)
        masses = pieces @ self._weights + unseen * self._rarest
        shared = pieces @ self._index
        rows, examples, uses = [], [], []
        for row, text in enumerate(texts):
            span = slice(shared.indptr[row], shared.indptr[row + 1])
            near = shared.indices[span]
            nearest = _best(near, shared.data[span] / np.sqrt(self._masses[near]), 4 * _NEIGHBOURS)
            own = [at for at in nearest if is_lesson and self._is_pair[at] and self._examples[at].text == text]
            own_uses = Counter(self._examples[at].term for at in own)
            nearest = [at for at in nearest if at not in own][:_NEIGHBOURS]
            rows += [row] * len(nearest)
            examples += nearest
            uses += [self._uses[term] - own_uses[term] for term in self._terms[nearest].tolist()]
        row_at, example_at = np.array(rows, dtype=np.int32), np.array(examples, dtype=np.int32)
        return row_at, example_at, self._features(pieces[row_at], masses[row_at], row_at, example_at, np.array(uses))

    def _features(
        self, name: sparse.csr_matrix, mass: np.ndarray, rows: Ints, examples: Ints, uses: np.ndarray
    ) -> sparse.csr_matrix:
        terms, is_pair = self._terms[examples], self._is_pair[examples]
        example, term = self._pieces[examples], self._pieces[terms]
        in_example, in_term = name.multiply(example), name.multiply(term)
        shared, shared_with_term = in_example @ self._weights, in_term @ self._weights
        likeness = shared / np.sqrt(mass * self._masses[examples])
        best = np.zeros(rows.max(initial=0) + 1)
        np.maximum.at(best, rows, likeness)
        _, ballots = np.unique(rows.astype(np.int64) * len(self._examples) + terms, return_inverse=True)
        votes = np.bincount(ballots, likeness**4)[ballots] / np.bincount(rows, likeness**4)[rows]
        # What the term says, on the example's word, and the name does not.
        unsaid = (term - in_term).multiply(example)
        measures = np.column_stack(
            [
                likeness,
                best[rows] - likeness,
                votes,
                shared / mass,
                shared / self._masses[examples],
                shared_with_term / mass,
                shared_with_term / self._masses[terms],
                (unsaid @ self._weights) / self._masses[terms],
                unsaid.getnnz(axis=1) == 0,
                np.log1p(uses) / 4,
                uses > 0,
            ]
        )
        by_source = np.column_stack([measures, measures * is_pair[:, None], is_pair])
        differences = [name - in_example, example - in_example, unsaid, term]
        dense = np.column_stack([by_source * _MEASURE_SCALE, np.ones(len(rows))])
        return sparse.hstack([sparse.csr_matrix(dense), *(d * _PIECE_SCALE for d in differences)], format="csr")


def _best(examples: Ints, likeness: np.ndarray, count: int) -> list[int]:
    """The most alike first, and of equals the earliest. Only they are sorted, of thousands."""
    if len(examples) > count:
        close = likeness >= np.partition(likeness, -count)[-count]
        examples, likeness = examples[close], likeness[close]
    return examples[np.lexsort((examples, -likeness))[:count]].tolist()


def _pieces(text: str) -> list[str]:
    return sorted({*text, *(text[start : start + 2] for start in range(len(text) - 1))})
