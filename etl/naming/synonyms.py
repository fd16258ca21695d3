"""One name for a concept's many spellings: a shipped table, a hospital's own tables, and a few regular rules."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from etl.naming.cells import read_whole_text
from etl.naming.drug_names import is_generic_name, is_local, split_form
from etl.naming.wordlists import drugs
from etl.naming.wordlists.spellings import SPELLINGS
from etl.sources.errors import SourceError
from extraction.text.patterns import any_of

SHIPPED = Path(__file__).with_name("synonyms.txt")

_SECTION = re.compile(r"[\[［【]\s*([A-Z][A-Za-z]*)\s*[\]］】]")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_EQUALS = re.compile("[=＝]")
COMMA = re.compile(r"[，、]|(?<!\d),|,(?!\d)")  # not that of 1,6-二磷酸果糖
_WORDS = {type: re.compile(any_of(spellings)) for type, spellings in SPELLINGS.items()}
_CARCINOMA = re.compile(r"(?<=[肺肝胃肠乳腺管道颈巢胱肾咽喉门膜囊窦脏房])CA$")

Key = tuple[str, str]  # a type and a name


class _Entry(NamedTuple):
    type: str
    name: str
    preferred: str
    path: Path
    line: int


class Synonyms:
    def __init__(self, preferred_names: Mapping[Key, str]) -> None:
        self._preferred = preferred_names

    @classmethod
    def load(cls, extra: Sequence[Path] = ()) -> "Synonyms":
        shipped = _agreed(list(_entries(SHIPPED, SHIPPED.read_text(encoding="utf-8"))))
        own = _agreed(_as_concepts([entry for path in extra for entry in _entries(path, read_whole_text(path))]))
        return cls(_resolved(shipped, own))

    @property
    def version(self) -> str:
        """Changes with what `preferred` answers, and not with comments or the order of lines."""
        rules = (SPELLINGS, _CARCINOMA.pattern, drugs.SYSTEMIC_FORMS, drugs.LOCAL_FORMS, drugs.GENERIC_NAME)
        return hashlib.sha256(repr((sorted(self._preferred.items()), rules)).encode()).hexdigest()[:12]

    def preferred(self, type: str, name: str) -> str:
        if listed := self._preferred.get((type, name)):
            return listed
        regular = self._substance(name) if type == "Drug" else respell(type, name)
        return self._preferred.get((type, regular), regular)

    def listed(self, type: str, preferred: str) -> set[str]:
        """Every name that the tables give this concept; none if they do not know it."""
        return {name for (kind, name), own in self._preferred.items() if own == preferred and kind == type}

    def _substance(self, name: str) -> str:
        """Only a known substance loses its form: 丹参片 and 丹参注射液 are different medicines."""
        formless, form = split_form(name)
        if not is_local(form):
            for substance in (formless, formless.removeprefix("盐酸")):
                if ("Drug", substance) in self._preferred:
                    return substance
            if is_generic_name(substance):
                return substance
        return name


def respell(type: str, name: str) -> str:
    if type == "Disease" and name.endswith("CA"):
        name = _CARCINOMA.sub("癌", name)
    return _WORDS[type].sub(lambda word: SPELLINGS[type][word[0]], name) if type in _WORDS else name


def _entries(path: Path, text: str) -> Iterator[_Entry]:
    type = None
    for number, commented in enumerate(text.split("\n"), 1):
        line = _COMMENT.sub("", commented).strip()
        if section := _SECTION.fullmatch(line):
            type = section[1]
        elif line:
            preferred, *rest = map(str.strip, _EQUALS.split(line))
            if type is None or len(rest) != 1 or not preferred or COMMA.search(preferred):
                raise SourceError(
                    f"line {number} is not a synonym: under a type such as [Drug], write NAME = OTHER, ANOTHER", path
                )
            others = [name for name in map(str.strip, COMMA.split(rest[0])) if name]
            # With nothing after it, a name stands for itself.
            yield from (_Entry(type, name, preferred, path, number) for name in others or [preferred])


def _as_concepts(entries: Sequence[_Entry]) -> list[_Entry]:
    """Spelt as concept names are, which the shipped table already is."""
    if not entries:
        return []
    from etl.naming.folding import spell_as_concepts

    types = [entry.type for entry in entries]
    names = spell_as_concepts(types, [entry.name for entry in entries])
    preferred = spell_as_concepts(types, [entry.preferred for entry in entries])
    return [entry._replace(name=n, preferred=p) for entry, n, p in zip(entries, names, preferred, strict=True)]


def _agreed(entries: Sequence[_Entry]) -> dict[Key, _Entry]:
    agreed: dict[Key, _Entry] = {}
    for entry in entries:
        first = agreed.setdefault((entry.type, entry.name), entry)
        if first.preferred != entry.preferred:
            raise SourceError(
                f"line {entry.line} makes {entry.name} a synonym of {entry.preferred}, but line {first.line} of "
                f"{first.path.name} makes it one of {first.preferred}: keep one",
                entry.path,
            )
    return agreed


def _resolved(shipped: Mapping[Key, _Entry], own: Mapping[Key, _Entry]) -> dict[Key, str]:
    """Follows every name to the end of its chain."""
    links = {key: entry.preferred for key, entry in {**shipped, **own}.items()}
    # A hospital's 希罗达 = 卡培他滨 turns the shipped line round, and is no cycle.
    for (type, _), entry in own.items():
        chain = _chain(links, type, entry.name)
        if links.get((type, chain[-1]), chain[-1]) != chain[-1]:
            cycle = chain[chain.index(links[type, chain[-1]]) :]
            if not (overruled := [name for name in cycle if (type, name) not in own]):
                raise SourceError(
                    f"line {entry.line} leads into a cycle, {' → '.join([*cycle, cycle[0]])}: prefer one of the names",
                    entry.path,
                )
            links[type, min(overruled)] = min(overruled)
    ends = {(type, name): _chain(links, type, name)[-1] for type, name in links}
    return ends | {(type, end): end for (type, _), end in ends.items()}


def _chain(links: Mapping[Key, str], type: str, name: str) -> list[str]:
    chain = [name]
    while (name := links.get((type, name), name)) not in chain:
        chain.append(name)
    return chain
