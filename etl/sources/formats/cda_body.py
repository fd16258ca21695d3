"""The sections of a CDA document, as lines of 标题：内容."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from etl.sources import limits
from etl.sources.errors import SourceError
from etl.sources.fields import section_line
from etl.sources.formats.cda_codes import IDENTIFYING_ELEMENTS, SECTION_HEADINGS
from extraction.text.sections import HEADINGS

_FAMILY_HISTORY = SECTION_HEADINGS["10157-6"]
_LABEL_ENDING = re.compile("(名称|描述|结果|编码|代码)$")  # 诊疗过程描述 is 诊疗过程
_LINE_TAGS = {"paragraph", "br", "item", "tr", "caption"}
_CELL_TAGS = {"td", "th"}


def body_text(document: Element) -> str:
    plain = document.find("component/nonXMLBody/text")
    if plain is not None and plain.get("representation") != "B64":
        return _narrative(plain).strip()
    sections = document.iterfind("component/structuredBody/component/section")
    return "\n".join(line for section in sections for line in _lines(section, ""))


def identifying_values(document: Element) -> Iterator[str | None]:
    return (entry.findtext("value") for entry in document.iter("observation") if _is_identifying(entry))


def _lines(section: Element, outer_heading: str) -> Iterator[str]:
    heading = _heading(section, outer_heading)
    narrative = "".join(map(_narrative, section.iterfind("text"))).strip()
    if narrative:
        yield section_line(heading, narrative) if heading else narrative
    if len(narrative) > limits.NOTE_CHARACTERS:
        return  # the note will be rejected
    statements = [statement for entry in section.iterfind("entry") for statement in _statements(entry)]
    if narrative and len(statements) > limits.SECTION_STATEMENTS:
        raise SourceError(f"a section has over {limits.SECTION_STATEMENTS:,} entries: split the document")
    yield from (_line(heading, label, content) for label, content in statements if content not in narrative)
    for inner in section.iterfind("component/section"):
        yield from _lines(inner, heading)


def _heading(section: Element, outer_heading: str) -> str:
    if HEADINGS.get(outer_heading) == _FAMILY_HISTORY:
        return outer_heading
    title = (section.findtext("title") or "").strip()
    code = _code(section)
    name = title or code.get("displayName", "").strip().removesuffix("章节")
    return name if name in HEADINGS else SECTION_HEADINGS.get(code.get("code", "")) or name or outer_heading


def _line(heading: str, label: str, content: str) -> str:
    """An entry's own label is the more exact heading: one section code serves for many in practice."""
    if HEADINGS.get(heading) == _FAMILY_HISTORY:  # Here a label such as 疾病史 would make it the patient's.
        return section_line(heading, content)
    label = label.partition("-")[0].strip()  # 出院诊断-西医诊断名称 is 出院诊断
    if label not in HEADINGS:
        label = _LABEL_ENDING.sub("", label)
    if label in HEADINGS:
        return section_line(label, content)
    if label and label != heading:
        content = section_line(label, content)
    return section_line(heading, content) if heading else content


def _statements(entry: Element) -> Iterator[tuple[str, str]]:
    """The label and the words of everything in an entry that has words."""
    for element in entry.iter():
        label = ""
        if element.tag == "observation" and not _is_identifying(element):
            label = _code(element).get("displayName", "")
            contents = [*map(_value, element.iterfind("value")), *map(_narrative, element.iterfind("text"))]
        elif element.tag == "procedure":
            contents = [_code(element).get("displayName", ""), *map(_narrative, element.iterfind("text"))]
        elif element.tag == "substanceAdministration":
            contents = [name.text or "" for name in element.iterfind("consumable/manufacturedProduct/*/name")]
        else:
            continue
        denial = "无" if element.get("negationInd") == "true" else ""
        yield from ((label, denial + content) for content in dict.fromkeys(map(str.strip, contents)) if content)


def _value(value: Element) -> str:
    """Text, a code's display name or a quantity. Flags and times have no words."""
    if value.get("unit") and value.get("value"):
        return value.attrib["value"] + value.attrib["unit"]
    return _narrative(value).strip() or value.get("displayName", "")


def _narrative(element: Element) -> str:
    inside = (element.text or "") + "".join(_narrative(child) + (child.tail or "") for child in element)
    return inside + ("\n" if element.tag in _LINE_TAGS else " " if element.tag in _CELL_TAGS else "")


def _is_identifying(observation: Element) -> bool:
    return _code(observation).get("code", "").startswith(IDENTIFYING_ELEMENTS)


def _code(element: Element) -> dict[str, str]:
    code = element.find("code")
    return {} if code is None else code.attrib
