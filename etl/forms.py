"""Tells consent forms and leaflets from records: they list what could happen to anyone."""

import re

from extraction.text.cleaning import clean

_FORMS = "同意书|告知书|告知单|志愿书|委托书|谈话记录|沟通记录|告知记录"
_LEAFLETS = "知情同意|风险告知|须知|宣教|健康教育|健康处方|科普|consent|leaflet"
_TYPE = re.compile(f"{_FORMS}|{_LEAFLETS}")
_HEADER = r"(?:[^,。]{0,200}\s)??"  # the hospital's name, a ward and a bed
# A title is no sentence, such as 已签署手术同意书.
_TITLE = re.compile(
    rf"\s*+{_HEADER}(?:(?![签已予]|进行)[^\s,。;:]){{0,30}}?"
    rf"(?:(?:{_FORMS})(?![已,。;])|(?:{_LEAFLETS})[书单表]?(?:材料|资料|手册)?(?:\([^\n)]{{0,20}}\)|\))?(?:\s|$))"
)
_TITLE_REACH = 2000  # HTML may come before it


def is_form(note_type: str | None, text: str) -> bool:
    if _TYPE.search(clean(note_type or "").text):
        return True
    opening = clean(text[:_TITLE_REACH].partition("。")[0]).text.strip()[:300]
    return bool(_TYPE.search(opening) and _TITLE.match(opening))
