"""Reads labelled files of any known layout, and refuses labels that could not be right."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from extraction.corpora.brat import read_brat
from extraction.corpora.files import Entry, read_text, split_lines
from extraction.corpora.json_layouts import read_json
from extraction.corpora.line_layouts import TAGGED_CHARACTER, read_bio, read_cmeee
from extraction.errors import ExtractionError
from extraction.records import Record
from extraction.schema import ASSERTIONS, Schema

TOLERATED_SHARE = 0.02
_JSON = re.compile(r'\s*(\[\s*)?(\{\s*("|$)|\]?\s*$)')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Fault(NamedTuple):
    place: str
    cause: str


def read_corpus(
    paths: Iterable[Path], schema: Schema | None = None, warn: Callable[[str], None] | None = None
) -> list[Record]:
    """With `warn`, a rare bad record is named and left out: the published corpora have a few."""
    entries = [entry for path in paths for entry in read_entries(path)]
    faults = [fault for _, fault in entries if isinstance(fault, Fault)]
    if faults and (not warn or len(faults) > TOLERATED_SHARE * len(entries)):
        raise ExtractionError(f"{faults[0].place}: {faults[0].cause}. `emrkb corpus check` lists every fault.")
    records = []
    for place, record in entries:
        if isinstance(record, Fault):
            assert warn
            warn(f"{place}: {record.cause}. This record is left out.")
        elif schema and (misfit := find_misfit(record, schema)):
            raise ExtractionError(f"{place}: {misfit}.")
        else:
            records.append(record)
    if not records:
        raise ExtractionError("The labelled files hold no records.")
    return records


def read_entries(path: Path) -> Iterator[tuple[str, Record | Fault]]:
    """Each record of a file or a folder of brat documents, with its place."""
    for place, parse in _find_entries(path):
        try:
            record = parse()
            _check_labels(record)
            _tidy(record)
            yield place, record
        except KeyError as error:
            yield place, Fault(place, f"the field {error} is missing")
        except (ValueError, TypeError, AttributeError) as error:
            yield place, Fault(place, str(error))


def _find_entries(path: Path) -> Iterable[Entry]:
    if path.is_dir():
        documents = sorted(document for document in path.rglob("*.ann") if not document.name.startswith("."))
        if not documents:
            raise ExtractionError(f"{path} holds no brat documents (NAME.ann). Name other labelled files one by one.")
        return [Entry(str(document), partial(read_brat, document)) for document in documents]
    if path.suffix == ".ann":
        return [Entry(str(path), partial(read_brat, path))]
    text = read_text(path)
    first = next((line for line in split_lines(text[:100_000]) if line.strip()), "{")
    if _JSON.match(first):
        return read_json(text, str(path))
    if "|||" in first:
        return read_cmeee(text, str(path))
    if TAGGED_CHARACTER.fullmatch(first[:200]):
        return read_bio(text, str(path))
    raise ExtractionError(f"{path} is not JSON, CMeEE's lines, character BIO or a brat .ann file.")


def _check_labels(record: Record) -> None:
    text, entities = record["text"], record["entities"]
    if not isinstance(text, str):
        raise ValueError("`text` must be a string")
    for entity in entities:
        start, end = entity["start"], entity["end"]
        if not type(start) is type(end) is int:
            raise ValueError(f"offsets must be whole numbers, not {start!r} and {end!r}")
        if start == end:
            raise ValueError(f"the span {start}:{end} is empty")
        if not 0 <= start < end <= len(text):
            raise ValueError(f"the span {start}:{end} does not lie in the text")
        if entity.get("text", text[start:end]) != text[start:end]:
            raise ValueError(f"the span {start}:{end} is not its entity's text; `end` is exclusive")
        if entity.get("assertion") not in (*ASSERTIONS, None):
            raise ValueError(f"an assertion is one of {', '.join(ASSERTIONS)}, not {entity['assertion']!r}")
    for relation in record["relations"]:
        if not all(type(end) is int and 0 <= end < len(entities) for end in (relation["head"], relation["tail"])):
            raise ValueError("a relation's head and tail must be positions in `entities`")
    kinds = [*(entity["type"] for entity in entities), *(relation["type"] for relation in record["relations"])]
    if not all(isinstance(kind, str) and kind.strip() for kind in kinds):
        raise ValueError("each `type` must be a name")


def _tidy(record: Record) -> None:
    record["text"] = _LONE_SURROGATE.sub("\ufffd", record["text"])
    for entity in record["entities"]:
        entity["type"] = entity["type"].strip()
    for relation in record["relations"]:
        relation["type"] = relation["type"].strip()


def find_misfit(record: Record, schema: Schema) -> str | None:
    """Why the schema cannot express the record, if it cannot."""
    types = [entity["type"] for entity in record["entities"]]
    if unknown := set(types) - schema.entities.keys():
        return f"the schema {schema.name} has no entity type {min(unknown)!r}"
    for relation in record["relations"]:
        head, tail, allowed = types[relation["head"]], types[relation["tail"]], schema.relations.get(relation["type"])
        if not allowed or head not in allowed.heads or tail not in allowed.tails:
            return f"the schema {schema.name} has no relation {head} {relation['type']} {tail}"
    return None


def read_terms(files: Mapping[str, str], schema: Schema) -> dict[str, list[str]]:
    """For each entity type, the names in its file."""
    if unknown := files.keys() - schema.entities.keys():
        raise ExtractionError(f"The schema {schema.name} has no entity type {min(unknown)!r}.")
    lines = {kind: split_lines(read_text(Path(file))) for kind, file in files.items()}
    return {kind: names for kind, own in lines.items() if (names := [line.strip() for line in own if line.strip()])}
