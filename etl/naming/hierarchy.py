"""What lies above a code, read from the code itself, since most tables list only leaves."""

import re

# Each group ends where an ancestor ends. An x fills a level that the category does not have, as in C20.x00.
_ICD_10 = re.compile(r"([A-Z]\d\d)(?:(?:(\.\d)|[.xX][xX])(?:(\d\d)(?=[xX]\d))?\w*)?")
_ICD_9_CM_3 = re.compile(r"(\d\d)(?:(\.\d)(?:(?:(\d)|[xX])(?:(\d\d)(?=[xX]\d))?\w*)?)?")
# The insurance list puts X (western) or Z (patent medicine) before an ATC class, and numbers each substance after it.
_INSURED_DRUG = re.compile(r"(X[A-DGHJL-NPRSV]|Z[A-I])(?:(\d\d)(?:([A-Z])(?:([A-Z])([A-Z]\d{3,4})?\w*)?)?)?")
_ATC = re.compile(r"([A-Z])(\d\d)([A-Z])(?:([A-Z])(?:\d\d)?)?")
_MORPHOLOGY = re.compile(r"(M[89]\d{3})\d*(/\d)")
_DAGGER_OR_ASTERISK = re.compile(r"[+†*\s]+")


def ancestors(code: str) -> list[str]:
    """Nearest first; empty for a code of no known system.

    A dagger and asterisk pair lies under both of its codes, so its list is two chains, the dagger's first.
    """
    code = code.strip()
    if not is_standard(code):
        return []
    found = (ancestor for part in _parts(code) for ancestor in (part, *_above(part)))
    return [ancestor for ancestor in dict.fromkeys(found) if ancestor != code]


def category(code: str) -> str:
    """The top of the code's own chain: C16 for C16.000x001."""
    first = next(iter(_parts(code)), code)
    return [first, *_above(first)][-1]


def family(code: str) -> str:
    """Without national extensions, or what tells one product of a substance from another: C16.0, 43.99."""
    first = next(iter(_parts(code)), code)
    for system, depth in ((_MORPHOLOGY, 2), (_ICD_10, 2), (_ICD_9_CM_3, 3), (_INSURED_DRUG, 5)):
        if levels := system.fullmatch(first):
            return "".join(levels.groups("")[:depth])
    return code


def is_standard(code: str) -> bool:
    return is_diagnosis(code) or is_operation(code) or is_drug(code)


def is_diagnosis(code: str) -> bool:
    return any(_ICD_10.fullmatch(part) or is_morphology(part) for part in _parts(code)[:1])


def is_morphology(code: str) -> bool:
    return bool(_MORPHOLOGY.fullmatch(code))


def is_operation(code: str) -> bool:
    return bool(_ICD_9_CM_3.fullmatch(code))


def is_drug(code: str) -> bool:
    return bool(_INSURED_DRUG.fullmatch(code) or _ATC.fullmatch(code))


def _parts(code: str) -> list[str]:
    return [part for part in _DAGGER_OR_ASTERISK.split(code) if part]


def _above(code: str) -> list[str]:
    if morphology := _MORPHOLOGY.fullmatch(code):
        return ["".join(morphology.groups())]
    for system in (_ICD_10, _ICD_9_CM_3, _INSURED_DRUG, _ATC):
        if levels := system.fullmatch(code):
            ends = [end for _, end in levels.regs[1:] if 0 < end < len(code)]
            return [code[:end] for end in reversed(ends)]
    return []
