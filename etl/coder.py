"""Codes concepts rather than spellings, so that all spellings of one get the same code."""

from collections import defaultdict
from collections.abc import Sequence

from etl.naming.folding import spell_as_concepts
from etl.naming.matcher import Match, Matcher
from etl.naming.tables import Term
from warehouse.codes import CodeTable
from warehouse.names import Name, Preferred, read_sites


class Coder:
    def __init__(self, entity_type: str, table: CodeTable, preferred: Preferred) -> None:
        self._type, self._preferred = entity_type, preferred
        self.matcher = Matcher([Term(*term) for term in table.terms], table.pairs)
        self._listed_as = self._listings([(term, term) for _, term in table.terms]) | self._listings(table.pairs)

    def code_texts(self, texts: Sequence[str]) -> list[Match]:
        return self.code([Name(self._type, name) for name in self._spelt(texts)])

    def code(self, names: Sequence[Name]) -> list[Match]:
        def question(name: Name) -> tuple[str, tuple[str, ...]]:
            concept, sites = self._preferred(self._type, name.name), read_sites(name.sites)
            return self._listed_as.get(concept, concept), tuple(sorted({self._preferred(*site) for site in sites}))

        questions = [*map(question, names)]
        distinct = list(dict.fromkeys(questions))
        matches = self.matcher.match_at_sites([name for name, _ in distinct], [sites for _, sites in distinct])
        answers = dict(zip(distinct, matches, strict=True))
        return [answers[own] for own in questions]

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
