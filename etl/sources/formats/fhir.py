"""FHIR DocumentReference resources (R4 and R5) with their text inline."""

import base64
import io
from collections.abc import Iterable, Iterator
from email.message import Message
from functools import lru_cache
from typing import Any

from etl.sources.decoding import read_text
from etl.sources.errors import BadValueError, SourceError
from etl.sources.fields import NoteBuilder
from etl.sources.notes import BadRow, Item, Note, Unread
from etl.sources.options import ReadOptions

_TEXT_TYPES = ("text/plain", "text/html", "application/xhtml+xml")  # best first
_IDENTIFYING_PATHS = (
    *("subject.display", "subject.identifier.value", "author.display", "authenticator.display"),
    *("attester.party.display", "contained.name.text", "contained.identifier.value"),
    *("contained.telecom.value", "contained.address.text", "contained.address.line"),
)


def read_resources(records: Iterable[tuple[str, dict[str, Any]] | BadRow], options: ReadOptions) -> Iterator[Item]:
    builder = NoteBuilder({}, options)
    others = 0
    for record in records:
        if isinstance(record, BadRow):
            yield record
        elif record[1].get("resourceType") == "DocumentReference":
            yield _note(*record, builder, options)
        else:
            others += 1
    if others:
        yield Unread("", f"{others:,} of its FHIR resources are not a DocumentReference")


def _note(position: str, resource: dict[str, Any], builder: NoteBuilder, options: ReadOptions) -> Note | BadRow:
    deleted = "entered-in-error" in (resource.get("status"), resource.get("docStatus"))
    try:
        text = "" if deleted else _text(resource, options)
    except BadValueError as error:
        return BadRow(position, f"content.attachment {error}")
    replaced = [
        relation
        for relation in _all(resource, "relatesTo")
        if _first(relation, "code.coding.code", "code") == "replaces"
    ]
    cells = {
        "text": text,
        "deleted": deleted,
        "note_id": _first(resource, "id", "masterIdentifier.value", "identifier.value"),
        "patient_id": _target(resource, "subject"),
        "visit_id": _target(resource, "context.encounter") or _target(resource, "context"),
        "replaces": _target(replaced, "target"),
        "note_type": _first(resource, "type.text", "type.coding.display"),
        "department": _first(resource, "context.practiceSetting.text", "context.practiceSetting.coding.display"),
        "noted_at": _first(resource, "content.attachment.creation", "date", "context.period.start", "period.start"),
        "updated_at": _first(resource, "meta.lastUpdated"),
    }
    return builder.build(position, cells, [value for path in _IDENTIFYING_PATHS for value in _all(resource, path)])


def _text(resource: dict[str, Any], options: ReadOptions) -> str:
    """Attachments of different types are the same document; those of one type are its pages."""
    pages: dict[str, list[tuple[str, str]]] = {}
    for attachment in _all(resource, "content.attachment"):
        if data := _first(attachment, "data"):
            media_type, charset = _media_type(str(_first(attachment, "contentType") or "text/plain"))
            pages.setdefault(media_type, []).append((str(data), charset or options.encoding or "utf-8"))
    best = next((pages[media_type] for media_type in _TEXT_TYPES if media_type in pages), None)
    if best is None:
        raise BadValueError("has no inline data of type text/plain or text/html (a URL is never fetched)")
    try:
        return "\n".join(
            read_text(io.BytesIO(base64.b64decode("".join(data.split()), validate=True)), charset)
            for data, charset in dict.fromkeys(best)
        )
    except (ValueError, LookupError, SourceError):
        raise BadValueError("is not base64 of text in its charset (see --encoding)") from None


@lru_cache
def _media_type(content_type: str) -> tuple[str, str | None]:
    header = Message()
    header["content-type"] = content_type
    return header.get_content_type(), header.get_content_charset()


def _target(node: Any, path: str) -> Any:
    """The id that a reference such as Patient/123/_history/2 points to."""
    reference = _first(node, f"{path}.reference")
    if not isinstance(reference, str):
        return _first(node, f"{path}.identifier.value")
    if reference.startswith("#"):  # It is local to this resource: every document may have a #patient.
        contained = [inner for inner in _all(node, "contained") if _first(inner, "id") == reference[1:]]
        return _first(contained, "identifier.value")
    return reference.partition("/_history")[0].rpartition("/")[2].removeprefix("urn:uuid:")


def _first(node: Any, *paths: str) -> Any:
    for path in paths:
        if values := _all(node, path):
            return values[0]
    return None


def _all(node: Any, path: str) -> list[Any]:
    """The values at a dotted path, through any lists on the way. What has another shape has none."""
    nodes = node if isinstance(node, list) else [node]
    for key in path.split("."):
        children: list[Any] = []
        for parent in nodes:
            if isinstance(parent, dict) and (child := parent.get(key)) is not None:
                children += child if isinstance(child, list) else [child]
        nodes = children
    return nodes
