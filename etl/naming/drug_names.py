"""Takes a drug's name apart: 注射用盐酸吉西他滨 is an injection, a hydrochloride, and 吉西他滨."""

import re

from etl.naming.wordlists import drugs as words
from extraction.text.patterns import any_of

_KINDS = {form: kind for kind, forms in (words.SYSTEMIC_FORMS | words.LOCAL_FORMS).items() for form in forms.split()}
_FORMED = re.compile(rf"({any_of(words.LEADING_FORMS)})?(.{{2,}}?)({any_of(_KINDS)})?", re.DOTALL)
# What is left must still be a name: 硫酸镁 and 氯化钾 are nothing but salt.
_SALTED = re.compile(rf"({any_of(words.ACIDS)})?(.{{2,}}?)((?<![酸化]){any_of(words.METALS)})?", re.DOTALL)
_GENERIC_NAME = re.compile(words.GENERIC_NAME, re.VERBOSE)


def split_form(name: str) -> tuple[str, str]:
    """The name without its dosage form, and the kind of form, which is empty where none is written."""
    parts = _FORMED.fullmatch(name)
    return (parts[2], _KINDS.get(parts[1] or parts[3], "")) if parts else (name, "")


def split_salt(name: str) -> tuple[str, str]:
    parts = _SALTED.fullmatch(name)
    return (parts[2], (parts[1] or "") + (parts[3] or "")) if parts else (name, "")


def kind_of_form(form: str) -> str:
    return _KINDS.get(form, "")


def is_local(kind: str) -> bool:
    return kind in words.LOCAL_FORMS


def is_generic_name(name: str) -> bool:
    return bool(_GENERIC_NAME.fullmatch(name))
