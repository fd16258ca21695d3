"""Says how closely a name fits a word. A name fits if whoever has it has the word too."""

import re
from collections.abc import Collection
from enum import IntEnum
from fnmatch import fnmatchcase

from etl.naming.wordlists.drugs import ACIDS, LEADING_FORMS
from etl.search import wordlists as words
from etl.search.tumours import read_tumour
from etl.search.words import find_word
from extraction.text.patterns import any_of

_SAME_SUBSTANCE = re.compile(rf"(?:\d+(?:\.\d+)?%|{any_of([*LEADING_FORMS, *ACIDS, *words.MORE_ACIDS])})*")
_ANOTHER_SUBSTANCE = re.compile(words.ANOTHER_SUBSTANCE)


class Fit(IntEnum):
    NONE = 0
    PART = 1  # 糖尿病肾病, for 糖尿病
    KIND = 2  # 2型糖尿病
    SAME = 3


class Word:
    def __init__(self, entity_type: str, name: str, other_names: Collection[str]) -> None:
        """`name` is the concept's, and may hold `*`."""
        self.type, self.name, self.is_pattern = entity_type, name, "*" in name
        self.forms = {max(name.split("*"), key=len)} if self.is_pattern else {name, *other_names}
        self.forms.update(words.KINDS.get(name, "").split())
        tumours = map(read_tumour, self.forms) if entity_type in words.FAMILIES[0] and not self.is_pattern else ()
        self.tumours = [tumour for tumour in tumours if tumour]
        self.forms |= {form.replace(*pair) for form in self.forms for pair in words.VARIANTS.items()}

    @property
    def clues(self) -> set[str]:
        """Every name that fits holds one of these."""
        return self.forms.union(*(tumour.clues for tumour in self.tumours))

    def fit(self, name: str) -> Fit:
        if self.is_pattern:
            return Fit.KIND if fnmatchcase(name, re.sub(r"[\[?]", r"[\g<0>]", self.name)) else Fit.NONE
        if name == self.name:
            return Fit.SAME
        if self.type in words.WHOLE_NAME_ONLY:
            return Fit.NONE
        if self.tumours:
            return Fit.KIND if any(tumour.is_named(name) for tumour in self.tumours) else Fit.NONE
        if (rule := words.RULED_OUT_BY.get(self.name)) and re.search(rule, name):
            return Fit.NONE
        spans = find_word(self.forms, name)
        if self.type in words.SUBSTANCES:
            spans = [span for span in spans if self._is_the_substance(name, *span)]
        return max((Fit.KIND if end == len(name) else Fit.PART for _, end in spans), default=Fit.NONE)

    def _is_the_substance(self, name: str, start: int, end: int) -> bool:
        leads = self.name in words.ANY_PREFIX or _SAME_SUBSTANCE.fullmatch(name, 0, start)
        return bool(leads) and not _ANOTHER_SUBSTANCE.match(name, end)


def regimens_with(drug: str) -> list[str]:
    return words.REGIMENS.get(drug, "").split()


def is_regimen(name: str, regimens: Collection[str]) -> bool:
    """MFOLFOX6 is a FOLFOX, and FOLFOXIRI is not."""
    return any(find_word((regimen, f"M{regimen}"), name) for regimen in regimens)
