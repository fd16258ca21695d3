"""Gives a name its code in a table, or none: a wrong code is worse than none.

In turn: the name is a known pair or a term; rules reword it into one; or, given enough pairs to learn from, it looks
like one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from etl.naming.drug_index import DrugIndex
from etl.naming.folding import fold
from etl.naming.glossary import Glossary, one_of
from etl.naming.hierarchy import is_morphology
from etl.naming.sites import at_sites
from etl.naming.synonyms import Synonyms
from etl.naming.tables import SEVERAL_TERMS, Term
from etl.naming.term_index import Pair, TermIndex, agreed
from etl.naming.wording import Wording
from etl.naming.wordlists.diagnoses import SITELESS

if TYPE_CHECKING:
    from etl.naming.lookalikes import Lookalikes

# The scores of the rules. A look-alike's is its chance times VAGUER, and so lies below them all.
EXACT, REWORDED, VAGUER = 1.0, 0.95, 0.9

_FEWEST_PAIRS_TO_LEARN = 300
_LONGEST_NAME = 80
_SITELESS = re.compile(SITELESS)


class Match(NamedTuple):
    code: str | None
    term: str | None
    score: float


NO_MATCH = Match(None, None, 0.0)


class Matcher:
    def __init__(self, terms: Sequence[Term], pairs: Sequence[tuple[str, str]] = ()) -> None:
        self._glossary, self._synonyms = Glossary(terms), Synonyms.load()
        self._wording = Wording(self._glossary.type, self._synonyms)
        named = [(name, term) for name, several in sorted(pairs) for term in several.split(SEVERAL_TERMS)]
        listed = {term: self._glossary.named(term) for term in {term for _, term in named}}
        # Pairs that name no single entry of the table are not used.
        self.unknown_terms = sorted(term for term, found in listed.items() if not found)
        self._pairs = [(fold(name), found) for name, term in named for found in listed[term]]
        self._known = self._by_name(self._pairs)

    def match(self, names: Sequence[str]) -> list[Match]:
        folded = {name: fold(name) for name in set(names)}
        matches = {name: self._by_rule(name) for name in set(folded.values())}
        left = [name for name, match in matches.items() if match is None]
        if left and len(self._known) >= _FEWEST_PAIRS_TO_LEARN:
            matches.update(zip(left, self._by_likeness(left), strict=True))
        return [matches[folded[name]] or NO_MATCH for name in names]

    def match_at_sites(self, names: Sequence[str], sites: Sequence[Sequence[str]]) -> list[Match]:
        """Each diagnosis with the anatomy that it lies at. Where that settles nothing, the name's own match."""
        matches = []
        for name, places, own in zip(names, sites, self.match(names), strict=True):
            spelt = {self._synonyms.preferred("Anatomy", fold(place)) for place in places}
            term = at_sites(fold(name), spelt, own.code, self._term_by_rule, self._glossary)
            matches.append(Match(*term, VAGUER) if term and term.code != own.code else own)
        return matches

    def _by_name(self, pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
        """A pair also speaks for its name's concept, which is how a run asks for it."""
        written: dict[str, list[Pair]] = defaultdict(list)
        preferred: dict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            written[pair[0]].append(pair)
            preferred[self._synonyms.preferred(self._glossary.type, pair[0])].append(pair)
        return {**preferred, **written}

    def _by_rule(self, name: str) -> Match | None:
        """None where the rules have no opinion, and NO_MATCH where theirs is that no code is safe."""
        if terms := agreed(name, self._known.get(name, [])):
            return _match(terms, EXACT)
        if not (terms := self._glossary.by_text.get(name, [])):
            return self._reworded(name)
        # A morphology code says nothing of the site, so a disease's own code comes before it.
        if all(is_morphology(term.code) for term in terms) and (better := self._reworded(name)) and better.code:
            return better
        return _match(terms, EXACT)

    def _reworded(self, name: str) -> Match | None:
        if not 0 < len(name) <= _LONGEST_NAME or _SITELESS.fullmatch(name):
            return NO_MATCH
        if self._glossary.type == "Drug":
            return _match(self._drugs.find(name), REWORDED)
        terms, is_vaguer = self._terms.find(name)
        return _match(terms, VAGUER if is_vaguer else REWORDED) if terms else None

    def _term_by_rule(self, name: str) -> Term | None:
        code, term, _ = self._by_rule(name) or NO_MATCH
        return Term(code, term) if code and term else None

    def _by_likeness(self, names: Sequence[str]) -> Iterator[Match]:
        for found in self._lookalikes.find(names):
            yield Match(*found[0], round(found[1] * VAGUER, 3)) if found else NO_MATCH

    @cached_property
    def _drugs(self) -> DrugIndex:
        return DrugIndex(self._glossary, self._synonyms)

    @cached_property
    def _terms(self) -> TermIndex:
        return TermIndex(self._glossary, self._pairs, self._wording)

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        from etl.naming.lookalikes import Lookalikes  # scikit-learn is slow to import

        return Lookalikes(self._glossary, self._pairs, self._wording)


def _match(terms: Sequence[Term], score: float) -> Match:
    term = one_of(terms)
    return Match(*term, score) if term else NO_MATCH
