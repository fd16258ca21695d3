"""Gives a name its code in a table, or none: a wrong code is worse than none.

In turn: the name is a known pair or a term; rules reword it into one; or, with enough pairs to learn from, it looks
like one and no guard objects.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from etl.naming import guards, hierarchy
from etl.naming.drug_index import DrugIndex
from etl.naming.drug_names import split_form
from etl.naming.folding import fold
from etl.naming.synonyms import Synonyms
from etl.naming.tables import SEVERAL_TERMS, Term
from etl.naming.term_index import Pair, TermIndex, agreed
from etl.naming.wording import Wording
from etl.naming.wordlists import diagnoses, operations

EXACT, REWORDED, VAGUER = 1.0, 0.95, 0.9
_LEAST_CHANCE = 0.8
_FEWEST_PAIRS = 300
_LONGEST_NAME = 80


class Match(NamedTuple):
    code: str | None
    term: str | None
    score: float


NO_MATCH = Match(None, None, 0.0)


class Matcher:
    def __init__(self, terms: Sequence[Term], pairs: Sequence[tuple[str, str]] = ()) -> None:
        self._terms: dict[str, list[Term]] = defaultdict(list)
        for term in sorted({Term(*term) for term in terms}):
            self._terms[fold(term.term)].append(term)
        self._by_code = {term.code: term for listed in self._terms.values() for term in listed}
        self.unknown_terms: set[str] = set()  # named by pairs, but not in the table
        self._pairs: dict[str, list[Pair]] = defaultdict(list)
        for name, written in sorted(pairs):
            for text in written.split(SEVERAL_TERMS):
                if known := self._by_code.get(text) or _one_of(self._terms.get(fold(text), [])):
                    self._pairs[fold(name)].append((fold(name), known))
                else:
                    self.unknown_terms.add(text)

        synonyms, type = Synonyms.load(), _type_of(list(self._by_code.values()))
        self._wording = Wording(type, operations if type == "Surgery" else diagnoses, synonyms)
        self._drugs = DrugIndex([t for ts in self._terms.values() for t in ts], synonyms) if type == "Drug" else None
        self._index = TermIndex(
            {} if self._drugs else self._terms, [p for ps in self._pairs.values() for p in ps], self._wording
        )

    def match(self, names: Sequence[str]) -> list[Match]:
        folded = {name: fold(name) for name in names}
        matches = {name: self._by_rule(name) for name in folded.values()}
        if len(self._pairs) >= _FEWEST_PAIRS and not self._drugs:
            left = [name for name, match in matches.items() if match is None]
            matches.update(zip(left, self._by_likeness(left), strict=True))
        return [matches[folded[name]] or NO_MATCH for name in names]

    def match_at_sites(self, names: Sequence[str], sites: Sequence[Sequence[str]]) -> list[Match]:
        own = self.match(names)
        return [
            self._at_sites(fold(n), {fold(s) for s in at}, m) if at else m
            for n, at, m in zip(names, sites, own, strict=True)
        ]

    def _by_rule(self, name: str) -> Match | None:
        if terms := agreed(name, self._pairs.get(name, [])) or self._terms.get(name):
            return _match(terms, EXACT)
        if not 0 < len(name) <= _LONGEST_NAME:
            return NO_MATCH
        if self._drugs:
            return _match(self._drugs.find(name), REWORDED)
        terms, is_vaguer = self._index.find(name)
        return _match(terms, VAGUER if is_vaguer else REWORDED) if terms else None

    def _at_sites(self, name: str, sites: set[str], own: Match) -> Match:
        # 胃 adds nothing to 胃窦, nor to 胃癌.
        sites = {site for site in sites if site not in name and not any(site in other for other in sites - {site})}
        found = {site: self._by_rule(self._wording.at_site(name, site)) or NO_MATCH for site in sorted(sites)}
        # A layer or a margin is no rival to an organ, but another organ is.
        rivals = [match for site, match in found.items() if match.code or guards.marks(site)["site"]]
        categories = {match.code and hierarchy.category(match.code) for match in rivals}
        if own.code and guards.marks(name)["site"]:
            categories.add(hierarchy.category(own.code))
        if not rivals or len(categories) > 1 or not (category := categories.pop()):
            return own
        if len({match.code for match in rivals}) == 1:
            return rivals[0]._replace(score=min(rivals[0].score, VAGUER))
        # Two parts of one organ: the organ's own code, which for a cancer ends in 9.
        organ = (self._by_code.get(f"{category}.9{zeros}") for zeros in ("00", ""))
        whole = next(filter(None, organ), None)
        return Match(*whole, VAGUER) if whole and category.startswith("C") else own

    def _by_likeness(self, names: Sequence[str]) -> Iterator[Match]:
        if not names:
            return
        ranker, terms, precedents = self._ranker
        keys = [self._wording.key(name) for name in names]
        for key, ranked in zip(keys, ranker.rank([self._wording.sideless(key) for key in keys]), strict=True):
            match = NO_MATCH
            for chance, example in ranked:
                if chance < _LEAST_CHANCE:
                    break
                term = terms[example.term]
                term_key = self._index.keys[fold(term.term)]
                if guards.allows(key, term_key, precedents.get(example, term_key)):
                    match = Match(*term, round(chance * VAGUER, 3))
                    break
            yield match

    @cached_property
    def _ranker(self):
        from etl.naming.ranker import Example, Ranker

        terms = sorted(
            {*filter(None, map(_one_of, self._terms.values())), *(t for ps in self._pairs.values() for _, t in ps)}
        )
        number = {term: at for at, term in enumerate(terms)}
        precedents = {}
        for name, pairs in self._pairs.items():
            key = self._wording.key(name)
            for _, term in pairs:
                precedents[Example(self._wording.sideless(key), number[term])] = key
        return Ranker([self._index.keys[fold(term.term)] for term in terms], list(precedents)), terms, precedents


def _match(terms: Sequence[Term], score: float) -> Match:
    term = _one_of(terms)
    return Match(*term, score) if term else NO_MATCH


def _one_of(terms: Sequence[Term]) -> Term | None:
    """Tables list one thing at several levels, and under its morphology too. Terms that truly differ give none."""
    terms = [term for term in terms if not hierarchy.is_morphology(term.code)] or terms
    if len(terms) > 1:
        above = {ancestor for term in terms for ancestor in hierarchy.ancestors(term.code)}
        terms = [term for term in terms if term.code not in above]
    families = {hierarchy.family(term.code) for term in terms}
    return (
        min(terms, key=lambda term: (len(term.code), term.code, len(term.term), term.term))
        if len(families) == 1
        else None
    )


def _type_of(terms: Sequence[Term]) -> str:
    votes = {
        "Disease": sum(hierarchy.is_diagnosis(term.code) for term in terms),
        "Surgery": sum(hierarchy.is_operation(term.code) or term.term.endswith("术") for term in terms),
        "Drug": sum(hierarchy.is_drug(term.code) or bool(split_form(term.term)[1]) for term in terms),
    }
    return max(votes, key=votes.__getitem__)
