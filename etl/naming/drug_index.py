"""Finds a drug by its substance. Never by likeness: 头孢他啶 and 头孢他美 differ by one character."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from etl.naming.drug_names import is_local, kind_of_form, split_form, split_salt
from etl.naming.glossary import Glossary
from etl.naming.synonyms import Synonyms
from etl.naming.tables import Term

_LISTED = re.compile(r"(?:[^、()]|\([^()]*\))+")
_LAST_BRACKETS = re.compile(r"(.+)\(([^()]*)\)")
_NUMERAL = re.compile(r"(?<=[一-鿿])\(?(I{1,3}|IV)\)?(?=$|[一-鿿]+$)")  # of 甲片(II) and 甲II吸入剂


class _Drug(NamedTuple):
    substance: str
    salt: str
    numeral: str
    form: str


class DrugIndex:
    def __init__(self, glossary: Glossary, synonyms: Synonyms) -> None:
        self._synonyms = synonyms
        self._products: dict[str, list[tuple[_Drug, Term]]] = defaultdict(list)
        for text, terms in glossary.by_text.items():
            for drug in set(map(self._parse, _listed_names(text))):
                self._products[drug.substance] += [(drug, term) for term in terms]

    def find(self, name: str) -> list[Term]:
        """The terms that fit a folded name equally well."""
        drug = self._parse(name)
        fitting = [(listed, term) for listed, term in self._products.get(drug.substance, ()) if _fits(drug, listed)]

        def distance(listed: _Drug) -> tuple[bool, ...]:
            # With no form written, the tablet is meant before the eye drop, but not surely before the inhaler.
            is_unlikely = is_local(listed.form) and listed.form != "inhaled"
            is_other_salt = bool(drug.salt) and listed.salt != drug.salt
            return is_unlikely, listed.numeral != drug.numeral, is_other_salt, listed.form != drug.form

        least = min((distance(listed) for listed, _ in fitting), default=None)
        return [term for listed, term in fitting if distance(listed) == least]

    def _parse(self, name: str) -> _Drug:
        numeral = _NUMERAL.search(name)
        name = _NUMERAL.sub("", name)
        formless, form = split_form(name)
        if not form:  # A brand may imply one.
            formless, form = split_form(self._synonyms.preferred("Drug", name))
        salt, substance = split_salt(formless)[1], formless
        for _ in range(2):  # A synonym may be listed with its salt, or only without.
            substance = split_salt(self._synonyms.preferred("Drug", substance))[0]
        return _Drug(substance, salt, numeral[1] if numeral else "", form)


def _fits(drug: _Drug, listed: _Drug) -> bool:
    if is_local(drug.form) and not listed.form:
        return False
    return all(said == own or not (said and own) for said, own in zip(drug, listed, strict=True))


def _listed_names(term: str) -> Iterator[str]:
    """One line of a list may hold several names: 甲丸、甲片, 甲片(胶囊、颗粒), or 甲(乙) for a former name."""
    for name in _LISTED.findall(term):
        parts = _LAST_BRACKETS.fullmatch(name)
        others = parts[2].split("、") if parts else []
        if parts and all(kind_of_form(other) or _is_another_name(other, parts[1]) for other in others):
            yield parts[1]
            yield from (split_form(parts[1])[0] + other if kind_of_form(other) else other for other in others)
        else:
            yield name


def _is_another_name(bracketed: str, name: str) -> bool:
    """As against a qualifier, such as 白蛋白结合型 or 30R, which makes another drug."""
    is_alike = len(set(bracketed) & set(split_form(name)[0])) >= 2 or bool(split_form(bracketed)[1])
    return is_alike and not any(character.isascii() for character in bracketed)
