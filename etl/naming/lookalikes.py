"""Codes a name by the term or pair that it most resembles, where the ranker is sure and no guard objects."""

from collections.abc import Iterator, Sequence

from etl.naming import guards, hierarchy
from etl.naming.folding import fold
from etl.naming.glossary import Glossary, one_of
from etl.naming.ranker import Example, Ranker
from etl.naming.tables import Term
from etl.naming.term_index import Pair
from etl.naming.wording import Wording

_LEAST_CHANCE = 0.9


class Lookalikes:
    def __init__(self, glossary: Glossary, pairs: Sequence[Pair], wording: Wording) -> None:
        self._wording = wording
        texts = {term: text for text, listed in glossary.by_text.items() if (term := one_of(listed))}
        texts |= {term: fold(term.term) for _, term in pairs}
        self._terms, self._keys = list(texts), [wording.key(text) for text in texts.values()]
        numbers = {term: number for number, term in enumerate(self._terms)}
        keyed = [(wording.preferred_key(name), numbers[term]) for name, term in pairs]
        self._precedents = {Example(wording.sideless(key), term): key for key, term in keyed}
        self._ranker = Ranker(self._keys, list(self._precedents))

    def find(self, names: Sequence[str]) -> Iterator[tuple[Term, float] | None]:
        """Each name's term, and the chance that it is right."""
        keys = [self._wording.preferred_key(name) for name in names]
        rankings = self._ranker.rank([self._wording.sideless(key) for key in keys], _LEAST_CHANCE)
        for key, ranked in zip(keys, rankings, strict=True):
            yield next(((self._terms[near.term], chance) for chance, near in ranked if self._is_safe(key, near)), None)

    def _is_safe(self, key: str, example: Example) -> bool:
        if hierarchy.is_morphology(self._terms[example.term].code) and guards.names_a_site(key):
            return False  # It would hide a cancer from a search by site.
        term = self._keys[example.term]
        return guards.allows(key, term, self._precedents.get(example, term))
