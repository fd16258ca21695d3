"""Moves what a model found in its windows to the notes they were cut from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extraction.code_points import substrings
from extraction.inference.found import Found
from extraction.models.folder import ModelConfig
from extraction.odds import log_odds, sigmoid
from extraction.ragged import Floats, Ints, Mask, row_starts
from extraction.schema import ASSERTIONS, Schema
from extraction.text.sections import SECTIONS

# A heading cannot undo a denial, or the naming of a relative.
_OVERRULED = [ASSERTIONS.index(name) for name in ("present", "possible", "hypothetical")]


class Findings(NamedTuple):
    """Both tables are in reading order; `head` and `tail` are row numbers in `entities`.

    entities: note, start, end, text, name (the cleaned text), type, assertion, section, of_relative, score
    relations: head, tail, type, score
    """

    entities: pa.Table
    relations: pa.Table


def place_findings(found: Found, sentences: pa.Table, texts: Sequence[str], config: ModelConfig) -> Findings:
    def by_character(column: str) -> np.ndarray:
        return pc.list_flatten(sentences[column]).to_numpy()

    def by_sentence(column: str) -> Ints:
        return sentences[column].to_numpy()[found.sentences]

    schema = config.schema
    owned = (by_sentence("own_start") <= found.starts) & (found.starts < by_sentence("own_end"))
    shift = row_starts(pc.list_value_length(sentences["starts"]).to_numpy())[found.sentences]
    found = found._replace(starts=found.starts + shift, ends=found.ends + shift)  # in the sentences end to end
    notes, starts, ends = (
        by_sentence("note"),
        by_character("starts")[found.starts],
        by_character("ends")[found.ends - 1],
    )
    kept, row_of = _merge_windows(np.stack([notes, starts, -ends, found.types]), owned)

    # A window answers for a relation if it owns the later end, having looked back at the earlier.
    heads, tails = row_of[found.heads], row_of[found.tails]
    (links,) = np.nonzero(owned[np.maximum(found.heads, found.tails)] & (heads >= 0) & (tails >= 0))
    links = links[np.lexsort((found.relations[links], tails[links], heads[links]))]
    triple_scores = found.relation_scores * found.scores[found.heads] * found.scores[found.tails]

    note_starts = row_starts(np.array([*map(len, texts)], dtype=np.int64))[notes[kept]]
    types, sections = found.types[kept], by_character("sections")[found.starts[kept]]
    of_relative = by_character("of_relative")
    # A relative's story is a run of such characters within one sentence.
    stories = np.stack([found.sentences[kept], np.cumsum(~of_relative)[found.starts[kept]]])
    assertions = assertions_by_section(schema)[sections, types, found.assertions[kept]]
    assertions = _carry_family_on(assertions, stories, of_relative[found.starts[kept]])
    entities = {
        "note": notes[kept],
        "start": starts[kept],
        "end": ends[kept],
        "text": substrings("".join(texts), note_starts + starts[kept], note_starts + ends[kept]),
        "name": substrings("".join(sentences["text"].to_pylist()), found.starts[kept], found.ends[kept]),
        "type": _named(types, list(schema.entities)),
        "assertion": _named(assertions, [*ASSERTIONS, None]),
        "section": _named(sections, SECTIONS),
        "of_relative": of_relative[found.starts[kept]],
        "score": _calibrated(found.scores[kept], types, list(schema.entities), config.entity_calibration),
    }
    relations = {
        "head": heads[links],
        "tail": tails[links],
        "type": _named(found.relations[links], list(schema.relations)),
        "score": _calibrated(
            triple_scores[links], found.relations[links], list(schema.relations), config.relation_calibration
        ),
    }
    return Findings(pa.table(entities), pa.table(relations))


def _merge_windows(keys: Ints, owned: np.ndarray) -> tuple[Ints, Ints]:
    """The entities to keep, in key order, and the row among them of every entity: -1 if its owner missed it."""
    order = np.lexsort((~owned, *keys[::-1]))
    first_of_key = np.diff(keys[:, order], prepend=-1).any(axis=0)
    kept = first_of_key & owned[order]
    rows = np.where(kept, np.cumsum(kept) - 1, -1)[first_of_key]
    row_of = np.empty_like(order)
    row_of[order] = rows[np.cumsum(first_of_key) - 1]
    return order[kept], row_of


def assertions_by_section(schema: Schema) -> Ints:
    """[section, type, the model's assertion] → the final one, or one past the last for a type that has none."""
    final = np.tile(np.arange(len(ASSERTIONS)), (len(SECTIONS), len(schema.entities), 1))
    for section, overrides in schema.sections.items():
        for name, assertion in overrides.items():
            final[SECTIONS.index(section), [*schema.entities].index(name), _OVERRULED] = ASSERTIONS.index(assertion)
    final[:, ~schema.asserted] = len(ASSERTIONS)
    return final


def _carry_family_on(assertions: Ints, stories: Ints, of_relative: Mask) -> Ints:
    """In 丈夫有乙肝，口服恩替卡韦, the drug is the husband's as the disease was."""
    present, family = ASSERTIONS.index("present"), ASSERTIONS.index("family")
    story = np.cumsum(np.diff(stories, prepend=-1).any(axis=0))
    latest_of_family = np.maximum.accumulate(np.where((assertions == family) & of_relative, story, 0))
    return np.where((assertions == present) & (latest_of_family == story), family, assertions)


def _named(numbers: Ints, names: Sequence[str | None]) -> pa.Array:
    return pa.array(names, pa.string()).take(numbers)


def _calibrated(scores: Floats, types: Ints, names: list[str], fits: Mapping[str, tuple[float, float]]) -> Floats:
    slopes, offsets = np.array([fits.get(name, (1.0, 0.0)) for name in names]).reshape(-1, 2)[types].T
    return sigmoid(slopes * log_odds(scores) + offsets).round(4)
