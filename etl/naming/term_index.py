"""Finds the terms that a name is, by rule, a wording of."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from etl.naming import guards, hierarchy
from etl.naming.tables import Term
from etl.naming.wording import Wording

Pair = tuple[str, Term]  # a folded name and its term


class TermIndex:
    def __init__(self, terms: dict[str, list[Term]], pairs: Sequence[Pair], wording: Wording) -> None:
        self._wording = wording
        self.keys = {text: wording.key(text) for text in terms}
        self._terms: dict[str, list[Term]] = defaultdict(list)
        shortened: dict[str, list[Term]] = defaultdict(list)
        for text, key in self.keys.items():
            self._terms[key] += terms[text]
            if wording.can_shorten(text):
                shortened[wording.short_key(text)] += terms[text]
        self._terms = shortened | self._terms
        self._pairs: dict[str, list[Pair]] = defaultdict(list)
        for name, term in pairs:
            self._pairs[wording.sideless(wording.key(name))].append((name, term))

    def find(self, name: str) -> tuple[list[Term], bool]:
        """The terms of the closest reading that has any, and whether it says less than the name."""
        for number, key in enumerate(self._wording.readings(name)):
            sideless = self._wording.sideless(key)
            terms = self._terms.get(key, [])
            if not terms or key == sideless:
                pairs = [
                    (known, term)
                    for known, term in self._pairs.get(sideless, ())
                    if guards.allows_side(name, term.term, known)
                ]
                terms = agreed(name, pairs) or terms
            if terms:
                return terms, number > 0
        return [], False


def agreed(name: str, pairs: Sequence[Pair]) -> list[Term]:
    """The term that most of the pairs give. Of a name's several terms, the one most like it."""
    if not pairs:
        return []
    rows: dict[str, int] = {}
    for (known, _), count in Counter(pairs).items():
        rows[known] = max(rows.get(known, 0), count)
    votes = Counter(term for _, term in pairs)
    winners = [term for term, count in votes.items() if 2 * count > sum(rows.values())]

    def merit(term: Term) -> tuple[bool, int, float, Term]:
        return not hierarchy.is_morphology(term.code), votes[term], SequenceMatcher(None, name, term.term).ratio(), term

    return sorted(winners, key=merit)[-1:]
