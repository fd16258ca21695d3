"""Says how closely a name fits a word. A name fits if whoever has it has the word too."""

import re
from collections.abc import Collection
from enum import IntEnum
from fnmatch import fnmatchcase

from etl.naming.wordlists.diagnoses import HISTOLOGY, NOT_PRIMARY, SITELESS
from etl.search import wordlists as words
from extraction.text.patterns import any_of

_ORGANS = {name: parts for names, parts in words.ORGANS.items() for name in names.split()}
_CANCER = any_of(words.CANCER)
_CANCER_OF = re.compile(rf"(?P<site>{any_of(_ORGANS)}|.+?)(?P<tissue>{HISTOLOGY})?{_CANCER}")
_ANY_ORGAN, _SITELESS, _SECONDARY = map(re.compile, ("|".join(words.ORGANS.values()), SITELESS, words.SECONDARY))
_NOT_PRIMARY = re.compile(NOT_PRIMARY)
_LATIN = re.compile("[A-Za-z]{2}|[0-9]{2}")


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
        cancers = (_CANCER_OF.fullmatch(form) for form in self.forms if not _SITELESS.fullmatch(form))
        is_finding = entity_type in words.FAMILIES[0] and not self.is_pattern
        self._cancers = [_Cancer(**found.groupdict("")) for found in cancers if found and is_finding]

    @property
    def is_cancer(self) -> bool:
        return bool(self._cancers)

    @property
    def clues(self) -> set[str]:
        """Every name that fits holds one of these."""
        return {*self.forms, *(words.CANCER if self._cancers else ())}

    def fit(self, name: str) -> Fit:
        if self.is_pattern:
            return Fit.KIND if fnmatchcase(name, re.sub(r"[\[?]", r"[\g<0>]", self.name)) else Fit.NONE
        if name == self.name:
            return Fit.SAME
        if self.type in words.WHOLE_NAME_ONLY:
            return Fit.NONE
        if self._cancers:
            return Fit.KIND if any(cancer.is_named(name) for cancer in self._cancers) else Fit.NONE
        spans = [span for form in self.forms for span in _find_word(form, name)]
        if self.type in words.FROM_THE_START_ONLY:
            spans = [span for span in spans if span[0] == 0]
        return max((Fit.KIND if end == len(name) else Fit.PART for _, end in spans), default=Fit.NONE)

    def fits_at(self, name: str, site: str) -> bool:
        """For a name without a site, such as 低分化腺癌, whose site is written apart from it."""
        return not _NOT_PRIMARY.search(site + name) and any(cancer.is_named(site + name) for cancer in self._cancers)


class _Cancer:
    """Notes put the part of the organ and the tissue type inside the name: 胃癌 is not in 胃窦低分化腺癌."""

    def __init__(self, site: str, tissue: str) -> None:
        between = rf"(?:(?!{words.NOT_THE_ORGANS}).){{0,24}}?"
        self._tissue = tissue
        self._name = re.compile(
            rf"(?:{_ORGANS.get(site, re.escape(site))})(?![样型]){between}{_CANCER}(?![{words.NOT_THE_TUMOUR}])"
        )

    def is_named(self, name: str) -> bool:
        return any(
            _stands(name, *found.span())
            and not _SECONDARY.search(name[: found.start()])
            and (not self._tissue or bool(_find_word(self._tissue, name[: found.end()])))
            for found in self._name.finditer(name)
        )


def regimens_with(drug: str) -> list[str]:
    return words.REGIMENS.get(drug, "").split()


def is_regimen(name: str, regimens: Collection[str]) -> bool:
    """MFOLFOX6 is a FOLFOX, and FOLFOXIRI is not."""
    return any(_find_word(form, name) for regimen in regimens for form in (regimen, f"M{regimen}"))


def lacks_site(name: str) -> bool:
    return bool(_SITELESS.fullmatch(name))


def is_organ(site: str) -> bool:
    return bool(_ANY_ORGAN.search(site))


def _find_word(word: str, name: str) -> list[tuple[int, int]]:
    for other in words.FALSE_FRIENDS.get(word, "").split():
        name = name.replace(other, " " * len(other))
    return [found.span() for found in re.finditer(re.escape(word), name) if _stands(name, *found.span())]


def _stands(name: str, start: int, end: int) -> bool:
    """Not cut out of a Latin word or a number (I度 in II度), nor undone by what is beside it."""
    return not (
        any(_LATIN.fullmatch(name[edge - 1 : edge + 1]) for edge in (start, end) if edge)
        or name.endswith(tuple(words.UNDOING_BEFORE), 0, start)
        or name.startswith(tuple(words.UNDOING_AFTER), end)
    )
