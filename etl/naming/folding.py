"""Names from tables, folded as names from notes are."""

from collections.abc import Sequence

import pyarrow as pa

from etl.concepts import concept_names
from extraction.schema import Schema
from extraction.text.cleaning import clean


def fold(name: str) -> str:
    """One spelling for a raw name and for its concept name."""
    return "".join(clean(name).text.split()).upper()


def spell_as_concepts(types: Sequence[str], names: Sequence[str]) -> list[str]:
    entities = pa.table({"type": types, "name": [clean(name).text for name in names]})
    return concept_names(entities, Schema.load("clinical")).to_pylist()
