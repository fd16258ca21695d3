"""Codes a spelling by its concept, so that two spellings of a coded concept never get different codes."""

from collections import defaultdict
from collections.abc import Sequence

from etl.naming.folding import spell_as_concepts
from etl.naming.matcher import Match, Matcher
from etl.naming.synonyms import Synonyms
from etl.naming.tables import Term
from warehouse.codes import CodeTable
from warehouse.names import Name, Preferred, read_sites


class Coder:
    def __init__(self, entity_type: str, table: CodeTable, preferred: Preferred) -> None:
        self._type, self._preferred = entity_type, preferred
        self.matcher = Matcher([Term(*term) for term in table.terms], [*table.pairs, *self._renamed(table.pairs)])
        self._listed_as = self._listings([(term, term) for _, term in table.terms]) | self._listings(table.pairs)

    def code_texts(self, texts: Sequence[str]) -> list[Match]:
        return self.code([Name(self._type, name) for name in self._spelt(texts)])

    def code(self, names: Sequence[Name]) -> list[Match]:
        """Where the concept's name finds nothing, as a hospital's own word may not, the spelling itself is tried."""
        concepts = [self._preferred(self._type, name.name) for name in names]
        sites = [tuple(sorted({self._preferred(*site) for site in read_sites(name.sites)})) for name in names]
        matches = self._match([self._listed_as.get(concept, concept) for concept in concepts], sites)
        left = [at for at, name in enumerate(names) if not matches[at].code and name.name != concepts[at]]
        for at, match in zip(
            left, self._match([names[at].name for at in left], [sites[at] for at in left]), strict=True
        ):
            matches[at] = match
        return matches

    def _match(self, names: Sequence[str], sites: Sequence[tuple[str, ...]]) -> list[Match]:
        questions = list(zip(names, sites, strict=True))
        distinct = list(dict.fromkeys(questions))
        matches = self.matcher.match_at_sites([name for name, _ in distinct], [own for _, own in distinct])
        answers = dict(zip(distinct, matches, strict=True))
        return [answers[question] for question in questions]

    def _renamed(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """Pairs again under the hospital's names for them, since the matcher knows only the shipped synonyms."""
        shipped = Synonyms.load().preferred
        concepts = {
            name: concept
            for concept, name in self._listings(pairs).items()
            if concept not in (name, shipped(self._type, name))
        }
        spelt = zip(self._spelt([name for name, _ in pairs]), pairs, strict=True)
        return [(concepts[name], term) for name, (_, term) in spelt if name in concepts]

    def _listings(self, names_and_terms: Sequence[tuple[str, str]]) -> dict[str, str]:
        """A list may know a concept only by another of its spellings. That one stands in, unless several disagree."""
        terms: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for name, (_, term) in zip(self._spelt([name for name, _ in names_and_terms]), names_and_terms, strict=True):
            terms[self._preferred(self._type, name)][name].add(term)
        return {
            concept: concept if concept in spellings else min(spellings)
            for concept, spellings in terms.items()
            if concept in spellings or len({*map(frozenset, spellings.values())}) == 1
        }

    def _spelt(self, texts: Sequence[str]) -> list[str]:
        return spell_as_concepts([self._type] * len(texts), texts) if texts else []
