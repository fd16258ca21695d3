"""Finds a drug by its substance. Never by likeness: 头孢他啶 and 头孢他美 differ by one character."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from etl.naming.drug_names import is_local, kind_of_form, split_form, split_salt
from etl.naming.folding import fold
from etl.naming.synonyms import Synonyms
from etl.naming.tables import Term

_LISTED = re.compile(r"(?:[^、()]|\([^()]*\))+")
_LAST_BRACKETS = re.compile(r"(.+)\(([^()]*)\)")
_NUMBERED = re.compile(r"[\dIV]")


class _Drug(NamedTuple):
    substance: str
    salt: str
    form: str


class DrugIndex:
    def __init__(self, terms: Iterable[Term], synonyms: Synonyms) -> None:
        self._synonyms = synonyms
        self._products: dict[str, list[tuple[_Drug, Term]]] = defaultdict(list)
        for term in terms:
            for name in _listed_names(fold(term.term)):
                drug = self._parse(name)
                self._products[drug.substance].append((drug, term))

    def find(self, name: str) -> list[Term]:
        """The terms that fit a folded name equally well."""
        drug = self._parse(name)
        fitting = [(listed, term) for listed, term in self._products.get(drug.substance, ()) if _fits(drug, listed)]

        def distance(listed: _Drug) -> tuple[bool, bool, bool]:
            # With no form written, the tablet or injection is meant before the eye drop.
            is_other_salt = bool(drug.salt) and listed.salt != drug.salt
            return is_local(listed.form), is_other_salt, bool(drug.form) and listed.form != drug.form

        least = min((distance(listed) for listed, _ in fitting), default=None)
        return [term for listed, term in fitting if distance(listed) == least]

    def _parse(self, name: str) -> _Drug:
        formless, form = split_form(name)
        if not form:  # A brand may imply one.
            formless, form = split_form(self._synonyms.preferred("Drug", name))
        substance, salt = split_salt(formless)
        substance = split_salt(self._synonyms.preferred("Drug", substance))[0]
        return _Drug(substance, salt, form)


def _fits(drug: _Drug, listed: _Drug) -> bool:
    if drug.salt and listed.salt and drug.salt != listed.salt:
        return False
    return drug.form in ("", listed.form) or not (listed.form or is_local(drug.form))


def _listed_names(term: str) -> Iterator[str]:
    """One line of a list may hold several products: 甲丸、甲片, 甲片(胶囊、颗粒) or 甲片(乙片)."""
    for name in _LISTED.findall(term):
        parts = _LAST_BRACKETS.fullmatch(name)
        if parts and split_form(parts[1])[1] and not _NUMBERED.search(parts[2]):
            yield parts[1]
            for other in parts[2].split("、"):
                if kind_of_form(other):
                    yield split_form(parts[1])[0] + other
                elif split_form(other)[1]:
                    yield other
        else:
            yield name
