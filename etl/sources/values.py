"""One cell to one value. A cell is whatever a format holds: text, a number, a time, bytes or None."""

import io
import re
import unicodedata
from decimal import Decimal

from etl.sources import limits
from etl.sources.decoding import UNDECODABLE, read_text
from etl.sources.errors import BadValueError, SourceError
from etl.sources.value_words import DELETED, NULLS, PLACEHOLDERS, SEXES, UNITS_IN_A_YEAR

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Ways to stop Excel from reading an id as a number: ="00123" and '00123.
_EXCEL_GUARD = re.compile(r"""^(?:="(.*)"|'([^']*)'?)$""")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u202d\u2060\ufeff"))
_WHOLE_NUMBER = re.compile(r"(\d+|\d{1,3}(?:,\d{3})+)(?:\.0+)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+e\+?|e\+)\d+", re.IGNORECASE)
_EXCEL_DIGITS = 15
_NATIONAL_ID = re.compile(r"\d{6}(?:19|20)\d{9}[\dxX]")
_AGE_PART = re.compile(r"(\d+(?:\.\d+)?)([^\d.半]*)(半?)")
_OLDEST = 150


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def to_text(cell: object, encoding: str | None = None) -> str:
    """The cell's text, unchanged but for line ends and the characters that no database stores."""
    text = cell if isinstance(cell, str) else _spell(cell, encoding)
    if len(text) < 16 and text.strip().lower() in NULLS:
        return ""
    if UNDECODABLE in text:
        raise BadValueError("holds bytes that are not text in the file's encoding (see --encoding)")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _UNSTORABLE.sub("\ufffd", text)


def _spell(cell: object, encoding: str | None) -> str:
    match cell:
        case None:
            return ""
        case float() if cell.is_integer():
            return str(int(cell))
        case Decimal():
            return format(cell, "f")
        case bytes() | memoryview():
            try:
                return read_text(io.BytesIO(cell), encoding)
            except SourceError:
                raise BadValueError("holds bytes that are not text (see --encoding)") from None
        case list() | dict():
            raise BadValueError("holds a list or an object, not one value")
    return str(cell)


def to_label(cell: object) -> str | None:
    """A short value such as a department, or None for a placeholder."""
    label = to_text(cell).strip()
    return None if label.lower() in PLACEHOLDERS else label


def to_token(cell: object) -> str | None:
    """A label made fit for parsing: no full-width digits, invisible characters or trailing ".0"."""
    token = to_text(cell).strip()
    if not token.isascii():
        token = unicodedata.normalize("NFKC", token).translate(_INVISIBLE).strip()
    if not token.isalnum():
        if guarded := _EXCEL_GUARD.match(token):
            token = guarded[1] or guarded[2] or ""
        if number := _WHOLE_NUMBER.fullmatch(token):
            token = number[1].replace(",", "")
    return None if token.lower() in PLACEHOLDERS else token


def to_id(cell: object) -> str | None:
    token = to_token(cell)
    if token is None or token == "-1" or "**" in token:  # Many patients would share these.
        return None
    if _was_rounded(cell, token):
        raise BadValueError("holds a number that a spreadsheet has rounded: export the column as text")
    if len(token) > limits.ID_CHARACTERS:
        raise BadValueError(f"is over {limits.ID_CHARACTERS} characters, too long for an id")
    return token.upper() if len(token) == 18 and _NATIONAL_ID.fullmatch(token) else token


def _was_rounded(cell: object, token: str) -> bool:
    if isinstance(cell, float):
        return abs(cell) >= 10**_EXCEL_DIGITS
    if token.endswith("000") and _NATIONAL_ID.fullmatch(token):
        # Saved again as text, a rounded ID-card number is given away by its check digit (GB 11643).
        return sum(int(digit) * 2**place for place, digit in enumerate(reversed(token))) % 11 != 1
    return bool(_SCIENTIFIC.fullmatch(token))


def to_sex(cell: object) -> str | None:
    return SEXES.get((to_token(cell) or "").lower())


def to_age(cell: object) -> float | None:
    """Years, from 61, 61岁, 3月, 1岁3个月 or 1岁半."""
    token = (to_token(cell) or "").lower().replace(" ", "").replace(",", ".").rstrip("余多+")
    parts = _AGE_PART.findall(token)
    if not parts or "".join(map("".join, parts)) != token:
        return None
    if any(unit not in UNITS_IN_A_YEAR or (not unit and len(parts) > 1) for _, unit, _ in parts):
        return None
    years = sum((float(count) + 0.5 * bool(half)) / UNITS_IN_A_YEAR[unit] for count, unit, half in parts)
    return round(years, 4) if years <= _OLDEST else None


def to_deleted(cell: object) -> bool:
    token = to_token(cell) or "0"
    if token.lower() not in DELETED:
        raise BadValueError("is neither a yes nor a no")
    return DELETED[token.lower()]
