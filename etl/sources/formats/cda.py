"""WS/T 500 shared documents: HL7 CDA, with the narrative in coded entries."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from etl.sources import limits
from etl.sources.decoding import read_text
from etl.sources.errors import SourceError
from etl.sources.fields import NoteBuilder
from etl.sources.formats import cda_codes as codes
from etl.sources.formats.cda_body import body_text, identifying_values
from etl.sources.formats.payload import Payload
from etl.sources.options import ReadOptions
from etl.sources.parts import Part
from etl.sources.values import to_token

# Real notes hold control characters, which XML forbids even as references.
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORBIDDEN_REFERENCE = re.compile(r"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));", re.IGNORECASE)
_PATIENT = "recordTarget/patientRole"
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)


def read(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    documents = list(_parse(read_text(payload.stream, options.encoding)).iter("ClinicalDocument"))
    if not documents:
        yield Part.unread("it is XML, but not a CDA ClinicalDocument")
        return
    builder = NoteBuilder({}, options)
    yield Part(
        builder.build(f"document {number}", _cells(document), _identifying(document))
        for number, document in enumerate(documents, 1)
    )


def _parse(xml: str) -> Element:
    """The tree, with namespaces dropped from its tags."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    xml = _FORBIDDEN.sub("\ufffd", _FORBIDDEN_REFERENCE.sub("\ufffd", xml.lstrip()))
    depth = 0
    try:
        for event, element in iterparse(io.StringIO(xml), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.XML_DEPTH:
                raise SourceError(f"the XML is nested more than {limits.XML_DEPTH} deep: export it again")
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException:
        raise SourceError("the XML declares entities, which are never loaded: remove its DOCTYPE") from None
    except ParseError as error:
        raise SourceError(f"the XML is truncated or malformed at line {error.position[0]}: export it again") from None
    return element


def _cells(document: Element) -> dict[str, object]:
    def attribute(path: str, name: str = "value") -> str | None:
        return next(filter(None, (element.get(name) for element in document.iterfind(path))), None)

    numbers = {
        i.get("root"): i.get("extension")
        for path in ("id", "patient/id")
        for i in document.iterfind(f"{_PATIENT}/{path}")
    }
    generated_at = attribute("effectiveTime")
    age = attribute(f"{_PATIENT}/patient/age")
    sex = f"{_PATIENT}/patient/administrativeGenderCode"
    departments = (
        organisation.findtext("name")
        for organisation in document.iterfind("componentOf//wholeOrganization")
        if organisation.find(f"id[@root='{codes.DEPARTMENT}']") is not None
    )
    cells: dict[str, object] = {
        "text": body_text(document),
        "note_id": _id(document.find("id")),
        "replaces": _id(document.find("relatedDocument[@typeCode='RPLC']/parentDocument/id")),
        "national_id": numbers.get(codes.NATIONAL_ID),
        "inpatient_no": numbers.get(codes.INPATIENT_NO),
        "outpatient_no": numbers.get(codes.OUTPATIENT_NO),
        "visit_id": _id(document.find("componentOf/encompassingEncounter/id")),
        "note_type": document.findtext("title") or attribute("code", "displayName"),
        "department": next(departments, None),
        "sex": attribute(sex, "code") or attribute(sex, "displayName"),
        "age": age and age + (attribute(f"{_PATIENT}/patient/age", "unit") or "").replace("a", "岁"),
        "noted_at": attribute("author/time") or generated_at,
        "updated_at": generated_at,
    }
    # Outside WS/T 500, a patient's number is under the hospital's own root.
    foreign = (number for root, number in numbers.items() if not (root or "").startswith(codes.ROOT))
    if patient := to_token(numbers.get(codes.CASE_NO) or next(foreign, None)):
        cells |= {"patient_id": patient, "national_id": None}
    return cells


def _id(element: Element | None) -> str | None:
    """A root alone is an id only as a UUID: otherwise it names the kind of id, and every document has it."""
    if element is None:
        return None
    root = element.get("root", "")
    return element.get("extension") or (root if _UUID.fullmatch(root) else None)


def _identifying(document: Element) -> Iterator[str | None]:
    yield from (number.get("extension") for number in document.iterfind(f"{_PATIENT}//id"))
    yield from (telecom.get("value", "").rpartition(":")[2] for telecom in document.iter("telecom"))
    for element in document.iter():
        if element.tag in ("patient", "subject") or element.tag.endswith("Person"):
            yield from map(_joined, element.iterfind("name"))
    for address in document.iter("addr"):
        yield _joined(address)
        yield from (part.text for part in address if part.tag in ("streetName", "streetAddressLine"))
    yield from identifying_values(document)


def _joined(element: Element) -> str:
    return "".join(map(str.strip, element.itertext()))
