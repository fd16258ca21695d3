"""Finds the terms that a name is, by rule, a wording of."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from etl.naming import guards, hierarchy
from etl.naming.glossary import Glossary
from etl.naming.tables import Term
from etl.naming.wording import Wording

Pair = tuple[str, Term]  # a folded name and its term


class TermIndex:
    def __init__(self, glossary: Glossary, pairs: Sequence[Pair], wording: Wording) -> None:
        self._wording = wording
        worded: dict[str, list[Term]] = defaultdict(list)
        renamed: dict[str, list[Term]] = defaultdict(list)
        for text, listed in glossary.by_text.items():
            terms = [term for term in listed if not hierarchy.is_morphology(term.code)]
            worded[wording.key(text)] += terms
            for other in wording.other_names(text):
                renamed[wording.key(other)] += terms
        usual = {key: terms for key, code in wording.usual_codes.items() if (terms := glossary.rubric(code))}
        # A term's own words come before what else it may be called.
        self._terms = {key: terms for found in (renamed, usual, worded) for key, terms in found.items() if terms}
        self._pairs: dict[str, list[Pair]] = defaultdict(list)
        for name, term in pairs:
            self._pairs[wording.sideless(wording.preferred_key(name))].append((name, term))

    def find(self, name: str) -> tuple[list[Term], bool]:
        """The terms of the closest reading that has any, and whether that reading says less than the name."""
        for is_vaguer, key in self._wording.readings(name):
            sideless = self._wording.sideless(key)
            terms = self._terms.get(key, [])
            if key == sideless or not terms:
                pairs = [
                    pair for pair in self._pairs.get(sideless, ()) if guards.allows_side(name, pair[1].term, pair[0])
                ]
                terms = agreed(name, pairs) or terms
            if terms:
                return terms, is_vaguer
        return [], False


def agreed(name: str, pairs: Sequence[Pair]) -> list[Term]:
    """The term that most of the pairs give, if any. Of a name's several terms, the one most like it."""
    if not pairs:
        return []
    times_listed = {known: count for (known, _), count in reversed(Counter(pairs).most_common())}
    votes = Counter(term for _, term in pairs)
    winners = [term for term, count in votes.items() if 2 * count > sum(times_listed.values())]

    def merit(term: Term) -> tuple[bool, int, float, Term]:
        return not hierarchy.is_morphology(term.code), votes[term], SequenceMatcher(None, name, term.term).ratio(), term

    return sorted(winners, key=merit)[-1:]
