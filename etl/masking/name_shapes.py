"""What a Chinese name looks like, by how sure its context is that a name stands there."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache

from etl.masking.patterns import DOSE, HAN, HAN_RANGES, NAME_DOTS, NEXT_LABEL, Span
from etl.masking.wordlists.fields import NO_VALUE
from etl.masking.wordlists.medicine import NAMELIKE_WORDS
from etl.masking.wordlists.names import (
    COMPOUND_SURNAMES,
    GIVEN_NAME_CHARACTERS,
    MINORITY_NAME_STEMS,
    NEVER_IN_NAMES,
    PLAIN_SURNAMES,
    TRANSLITERATING_CHARACTERS,
    UNLIKELY_SURNAMES,
    WORDLIKE_SURNAMES,
)
from etl.masking.wordlists.people import AFTER_A_NAME, HALF_NAME_LABELS, PATIENTS, RELATIVES, TITLES
from extraction.text.patterns import after_any_of, any_of


class Context(Enum):
    NAME_FIELD = auto()  # 姓名: holds a name, whatever it looks like
    SIGNATURE = auto()  # 联系人: and 主治医师: hold one, unless it is plainly something else
    FORM = auto()  # 护士: and …,男,45岁 nearly always do
    TITLE = auto()  # …主任, 护士… and 其子… often do
    PROSE = auto()  # 患者… mostly does not


_PLAIN_SURNAME = f"(?:{any_of(COMPOUND_SURNAMES)}|[{PLAIN_SURNAMES}])"
_COMMON_SURNAME = f"(?:{_PLAIN_SURNAME}|[黄周高])"  # wordlike, but borne by too many to pass over
_SURNAME = f"(?:{any_of(COMPOUND_SURNAMES)}|[{PLAIN_SURNAMES}{WORDLIKE_SURNAMES}])"
_ANY_SURNAME = f"(?:{_SURNAME}|[{UNLIKELY_SURNAMES}])"
_USUAL = f"(?:(?!{any_of(TITLES)})[{GIVEN_NAME_CHARACTERS}])"
_POSSIBLE = f"(?:(?![{NEVER_IN_NAMES}]|{any_of(TITLES)}){HAN})"
_SOUND = f"(?:[{TRANSLITERATING_CHARACTERS}]|(?<=阿)不)"
_DOT = f" ?[{NAME_DOTS}] ?"
_TRUE_DOT = _DOT.replace(".", "")

_FOLLOWER = f"{any_of([*AFTER_A_NAME, *RELATIVES, *TITLES])}|{NEXT_LABEL}"
_END = f"(?=[^{HAN_RANGES}]|\\Z|{_FOLLOWER})"
_NO_NAME = f"(?!{any_of([*NO_VALUE, *TITLES, *RELATIVES])}|{NEXT_LABEL})"
_NO_WORD = f"(?!{any_of(NAMELIKE_WORDS)})"

_MINORITY = (
    f"{_SOUND}{{2,7}}(?:{_DOT}(?:(?!{_FOLLOWER}){_SOUND}){{1,7}}){{1,3}}"
    f"|{_SOUND}{{0,2}}{any_of(MINORITY_NAME_STEMS)}(?:(?!{_FOLLOWER}){_SOUND}){{0,4}}"
)
_SYLLABLE = f"(?:(?={_POSSIBLE}|{_SOUND}).)"
_DOTTED = f"(?:{_SYLLABLE}{{1,7}}{_TRUE_DOT}){{1,3}}{_SYLLABLE}{{1,7}}?"
_IN_PROSE = f"{_PLAIN_SURNAME}(?:[{PLAIN_SURNAMES}]{_USUAL}{{2}}|{_POSSIBLE}{{1,2}}?)|{_SURNAME}{_USUAL}{{1,2}}?"
_WITH_RARE_SURNAMES = f"{_IN_PROSE}|(?!和){_ANY_SURNAME}{_USUAL}{{2}}(?<!科)"
_UNUSUAL = f"(?![和于曾]){_ANY_SURNAME}(?:{_POSSIBLE}?{_USUAL}|{_USUAL}{_POSSIBLE})(?<!科)"
# No list holds every surname.
_IN_FORM = f"{_IN_PROSE}|{_ANY_SURNAME}{_POSSIBLE}{{1,2}}?|{_POSSIBLE}{_USUAL}{{1,2}}?|{_SOUND}{{3,7}}?"
# Forms stretch names with spaces: 张 三.
_SPACED = f"{_ANY_SURNAME}(?= )(?: ?(?!{_FOLLOWER}){_POSSIBLE}){{1,2}}"
_UNFINISHED = f"{_COMMON_SURNAME}{_USUAL}{{1,2}}"
_FILLING_A_FORM = f"{_DOTTED}{_END}|{_MINORITY}|(?:{_SPACED}|{_NO_WORD}(?:{_IN_FORM})){_END}|{_NO_WORD}{_UNFINISHED}"
_AFTER_THE_PATIENT = after_any_of(PATIENTS)
_LATIN = (
    f"(?!{any_of(NO_VALUE)}\\b)[a-z]{{2,20}}+(?:[ ,.'-] ?[a-z]{{1,20}}+(?![\\d:.]| :| no\\.| id\\b)){{0,3}}(?![\\d:=])"
)


_AFTER_A_CUE = (
    f"(?={_ANY_SURNAME}|{_SOUND}){_NO_WORD}{_NO_NAME}"
    f"(?:{_MINORITY}|(?:{_WITH_RARE_SURNAMES}|(?={_PLAIN_SURNAME}){_SPACED}){_END}|{_UNFINISHED}"
    f"|(?![于曾]){_SURNAME}{_USUAL}{{2}})"
)


def _ending(shapes: str) -> str:
    return (
        f"(?={_ANY_SURNAME}|{_SOUND})(?!(?<=[主责])任){_NO_WORD}{_NO_NAME}"
        f"(?:{_MINORITY}|{shapes}|(?<!{HAN})(?={_PLAIN_SURNAME}){_SPACED})\\Z"
    )


# These patterns are huge. Contexts share them where they can, and each is compiled only when a note calls for it.
_compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)
_AFTER_A_LABEL = f"{_NO_NAME}(?:{_FILLING_A_FORM})"
_STARTING_HERE = {
    Context.NAME_FIELD: [
        f"{_NO_NAME}(?:(?:{_DOTTED}|{_MINORITY}|{_SPACED}|{HAN}{{2,6}}?){_END}"
        f"|{_ANY_SURNAME}{_POSSIBLE}{{1,2}}|{_LATIN})"
    ],
    Context.SIGNATURE: [_AFTER_A_LABEL, f"{_NO_NAME}{_POSSIBLE}{{2,3}}(?!{HAN}| ?:)"],
    Context.FORM: [_AFTER_A_LABEL],
    Context.TITLE: [
        _AFTER_A_CUE,
        f"{_NO_WORD}{_NO_NAME}(?:{_UNUSUAL}{_END}|(?![于曾]){_ANY_SURNAME}{_USUAL}{{2}})",
    ],
    Context.PROSE: [_AFTER_A_CUE],
}
_ENDING_HERE = {
    Context.FORM: (
        f"{_NO_NAME}(?:{_MINORITY}|{_NO_WORD}(?:{_WITH_RARE_SURNAMES})"
        f"|(?:(?<!{HAN})|{_AFTER_THE_PATIENT})(?:{_DOTTED}|{_SPACED}|{_NO_WORD}(?:{_IN_FORM}))"
        f"|{_AFTER_THE_PATIENT}{_NO_WORD}{_POSSIBLE}{{2,4}})\\Z"
    ),
    Context.TITLE: _ending(
        f"{_WITH_RARE_SURNAMES}|(?:(?<!{HAN})|(?<=[请随经由科])){_UNUSUAL}|(?<=[请随经由科])(?![和科]){_POSSIBLE}{_USUAL}{{2}}(?<!科)"
    ),
    Context.PROSE: _ending(_IN_PROSE),
}
_LONGEST_NAME = 20
_LONE_SURNAME = f"(?:{_PLAIN_SURNAME}|(?<![^\\W请由经与科])(?![{NEVER_IN_NAMES}]){_SURNAME})\\Z"
_HONOURED_SURNAME = f"(?![{NEVER_IN_NAMES}老]){_ANY_SURNAME}\\Z"
# Brand names look much the same, but come with a dose.
_STANDING_ALONE = f"[ :(/|\\n](?={_COMMON_SURNAME}){_NO_WORD}(?P<name>{_UNFINISHED})(?!{HAN}|\\)?{DOSE})"
# A surname that is also a word needs a whole cell, and two characters that names are made of.
_FILLING_A_CELL = f"[ \\n](?={_SURNAME}){_NO_WORD}(?P<name>{_SURNAME}{_USUAL}{{2}})(?=\\s|\\Z)(?!{DOSE})"
# A progress note is signed by the senior doctor and the writer, on a line of its own: 张伟/李娜.
_SIGNER = f"(?={_ANY_SURNAME}){_NO_WORD}{_ANY_SURNAME}{_POSSIBLE}{{0,1}}{_USUAL}"
_COUNTERSIGNED = f"[\\n。 ](?P<name>{_SIGNER}) ?/ ?(?P<other>{_SIGNER})(?= ?(?:\\n|\\Z|20\\d\\d))"
_HALF_NAME = f"{any_of(HALF_NAME_LABELS)}(?<!{HAN}.)(?<!姓 名) ?: ?{_NO_NAME}(?P<name>{HAN}{{1,2}})(?!{HAN})"
_AFTER_A_PREPOSITION = (
    f"[由请经随向与](?={_PLAIN_SURNAME}){_NO_WORD}{_NO_NAME}(?P<name>{_UNFINISHED})(?={_FOLLOWER}|、)"
)


def name_starting_at(text: str, start: int, context: Context) -> Span | None:
    for shape in _STARTING_HERE[context]:
        if name := _compiled(shape).match(text, start):
            return name.span()
    return None


def name_ending_at(text: str, end: int, context: Context) -> Span | None:
    name = _compiled(_ENDING_HERE[context]).search(text, max(end - _LONGEST_NAME, 0), end)
    return name.span() if name else None


def surname_ending_at(text: str, end: int, honoured: bool) -> Span | None:
    surname = _compiled(_HONOURED_SURNAME if honoured else _LONE_SURNAME).search(text, max(end - 2, 0), end)
    return surname.span() if surname else None


def names_standing_alone(text: str) -> Iterator[Span]:
    """Names so plain that they need no cue, in a cell, a bracket or a line of their own, or as in 由张伟陪同."""
    for shape in (_STANDING_ALONE, _FILLING_A_CELL, _COUNTERSIGNED, _HALF_NAME, _AFTER_A_PREPOSITION):
        for match in _compiled(shape).finditer(text):
            yield from map(match.span, match.re.groupindex)
