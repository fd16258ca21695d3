"""A tumour is known by its site, and notes write much between the two: 胃癌 is not in 胃窦低分化腺癌."""

import re

from etl.naming.wordlists.diagnoses import HISTOLOGY, NOT_PRIMARY, SITELESS
from etl.search import wordlists as words
from etl.search.words import find_word, stands, without_false_friends
from extraction.text.patterns import any_of

_ORGANS = {name: parts for names, parts in words.ORGANS.items() for name in names.split()}
_CANCER = any_of(words.CANCER)
_CANCER_OF = re.compile(rf"({any_of(_ORGANS)}|.+?)({HISTOLOGY})?{_CANCER}")
_SPREAD_TO = re.compile(r"([^癌瘤]+?)脏?转移[癌瘤灶]?")
_ANY_ORGAN = re.compile("|".join(words.ORGANS.values()))


class Cancer:
    clues = words.CANCER

    def __init__(self, site: str, tissue: str) -> None:
        between, self._tissue = _without(words.NOT_THE_ORGANS), tissue
        self._name = re.compile(rf"{_parts_of(site)}{between}{_CANCER}(?![{words.NOT_THE_TUMOUR}])")

    def is_named(self, name: str) -> bool:
        return any(
            stands(name, *found.span())
            and not re.search(words.SECONDARY, name[: found.start()])
            and (not self._tissue or bool(find_word([self._tissue], name[: found.end()])))
            for found in self._name.finditer(name)
        )

    def lacks_site(self, name: str) -> bool:
        return bool(re.fullmatch(SITELESS, name))

    def lies_at(self, name: str, site: str) -> bool:
        return self.is_named(site + name) and not re.search(NOT_PRIMARY, site + name)

    def is_rival(self, site: str) -> bool:
        """Where a cancer lies at two organs, the text does not say which it came from."""
        return bool(_ANY_ORGAN.search(site))


class Metastasis:
    clues = words.SPREAD

    def __init__(self, site: str) -> None:
        parts, between, self._site = _parts_of(site), _without(words.NOT_SPREAD_TO), site
        self._name = re.compile(rf"{parts}{between}{words.SPREAD_TO_IT}|{any_of(words.SPREAD)}性{parts}肿?[癌瘤]")

    def is_named(self, name: str) -> bool:
        name = without_false_friends([self._site], name)
        return any(stands(name, *found.span()) for found in self._name.finditer(name))

    def lacks_site(self, name: str) -> bool:
        return bool(re.fullmatch(words.SITELESS_SPREAD, name))

    def lies_at(self, name: str, site: str) -> bool:
        return self.is_named(f"{site}转移")

    def is_rival(self, site: str) -> bool:
        return False


def read_tumour(word: str) -> Cancer | Metastasis | None:
    if re.fullmatch(f"{SITELESS}|{words.SITELESS_SPREAD}", word):
        return None
    if spread := _SPREAD_TO.fullmatch(word):
        return Metastasis(spread[1])
    return Cancer(*cancer.groups("")) if (cancer := _CANCER_OF.fullmatch(word)) else None


def _parts_of(site: str) -> str:
    return f"(?:{_ORGANS.get(site, re.escape(site))})(?![样型])"


def _without(pattern: str) -> str:
    return f"(?:(?!{pattern}).){{0,24}}?"
