"""A code table, looked up by term or by code."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from etl.naming import hierarchy
from etl.naming.drug_names import split_form
from etl.naming.folding import fold
from etl.naming.tables import Term


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        self.by_text: dict[str, list[Term]] = defaultdict(list)  # folded
        self._by_code: dict[str, list[Term]] = defaultdict(list)
        listed = sorted({Term(*term) for term in terms})
        for term in listed:
            self.by_text[fold(term.term)].append(term)
            self._by_code[term.code].append(term)
        self.type = _type_of(listed)

    def named(self, code_or_term: str) -> list[Term]:
        """Drugs share the code of their class, so a code may name several."""
        if listed := self._by_code.get(code_or_term):
            return listed
        term = one_of(self.by_text.get(fold(code_or_term), []))
        return [term] if term else []

    def rubric(self, code: str) -> list[Term]:
        """The row of an international code, which national editions pad: C78.7 is C78.700, and C20 is C20.x00."""
        spellings = (code, f"{code}00", f"{code}x00", f"{code}.x00")
        return next(filter(None, map(self._by_code.get, spellings)), [])


def one_of(terms: Sequence[Term]) -> Term | None:
    """Tables list one thing at several levels, and under its morphology too. Terms that truly differ give none."""
    if len(terms) == 1:
        return terms[0]
    terms = [term for term in terms if not hierarchy.is_morphology(term.code)] or terms
    above = {ancestor for term in terms for ancestor in hierarchy.ancestors(term.code)}
    terms = [term for term in terms if term.code not in above]
    families = {hierarchy.family(term.code) for term in terms}
    if len(families) != 1:
        return None
    plainest = min(terms, key=lambda term: (len(term.code), len(term.term), term))
    if hierarchy.is_drug(plainest.code) and any(term.code != plainest.code for term in terms):
        return Term(families.pop(), plainest.term)  # The substance, since no note says whose product it was.
    return plainest


def _type_of(terms: Sequence[Term]) -> str:
    votes = {
        "Disease": sum(hierarchy.is_diagnosis(code) for code, _ in terms),
        "Surgery": sum(hierarchy.is_operation(code) or term.endswith("术") for code, term in terms),
        "Drug": sum(hierarchy.is_drug(code) or bool(split_form(term)[1]) for code, term in terms),
    }
    return max(votes, key=votes.__getitem__)
