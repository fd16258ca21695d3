"""Knowledge bases of any size. The model reads the notes once, and the copies go to new patients, visits and dates."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from shutil import copytree
from tempfile import mkdtemp

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.job import write_dump
from benchmarks.staged import validated
from benchmarks.workspaces import open_base
from etl import asking, stages, storing
from etl.details import dates_of
from etl.reviewing.reviewer import Reviewer
from etl.workspace import Workspace
from warehouse.loading import Shard

SIZES = 1_000, 10_000  # notes
USUAL = f"a base of {SIZES[0]:,} notes"
NOTES_PER_VERDICT = 50
NOTES_PER_VISIT, VISITS_PER_PATIENT, DAYS_BETWEEN_VISITS = 2.5, 2.0, 60  # means
FIRST_DAY, DAYS = np.datetime64("2019-01-01"), 2500
DEPARTMENTS = ["肿瘤内科", "普通外科", "消化内科", "呼吸内科", "心血管内科", "妇科"]
NOTE_TYPES = ["入院记录", "病程记录", "出院记录"]


def embedded_bases(notes: list[str], folder: Path) -> list[Path]:
    """The home of a base of each size. They are built once for a folder, so change only a `copy_of` one."""
    homes = [folder / f"base-{size}" for size in SIZES]
    if not all(home.exists() for home in homes):
        with open_base(start := Path(mkdtemp(dir=folder))) as workspace:  # its ledger gets the dump
            shards = extract_shards(workspace, notes[: SIZES[0]], Path(mkdtemp(dir=folder)))
        for home, size in zip(homes, SIZES, strict=True):
            with open_base(copytree(start, home)) as workspace:
                for shard in copies(shards, size, new_names=True):
                    storing.store_shard(workspace.warehouse, shard)
                firsts = f"SELECT min(id) FROM entities WHERE note_id % {NOTES_PER_VERDICT} = 0 GROUP BY note_id"
                for entity_id in values(workspace, firsts):
                    Reviewer(workspace, publishes=False).judge_entity(entity_id, accept=True)
                stages.load_graph(workspace)
    return homes


def copy_of(home: Path) -> Path:
    return copytree(home, Path(mkdtemp(dir=home.parent)), dirs_exist_ok=True)


def values(workspace: Workspace, query: str) -> list:
    """The first column of the answer."""
    with asking.sql(workspace, query) as answer:
        return [value for value, *_ in answer.rows]


def extract_shards(workspace: Workspace, notes: list[str], scratch: Path) -> list[Shard]:
    model, shards = storing.describe_model(workspace.model_version, workspace.model.config.schema), []
    with validated(workspace, write_dump(notes, scratch)) as (_, staged):
        for shard in staged:
            masked, entities, relations, rejects = map(shard.read, ("notes", "entities", "relations", "rejects"))
            made = workspace.masking_version, workspace.settings.now()
            shards.append(Shard(masked, entities, relations, rejects[:0], model, *made))
    return shards


def copies(shards: list[Shard], notes: int, new_names: bool = False) -> Iterator[Shard]:
    """Of that many notes in all."""
    random, made, originals = np.random.default_rng(0), 0, sum(len(shard.notes) for shard in shards)
    names = pc.value_counts(pa.concat_tables(shard.entities for shard in shards)["name"])
    rare = names.field("values").filter(pc.equal(names.field("counts"), 1))
    for shard in cycle(shards):
        if made == notes:
            return
        copy = _for_other_patients(_first(shard, notes - made), made, random)
        yield _renamed(copy, rare, random) if new_names and made >= originals else copy
        made += len(copy.notes)


def _first(shard: Shard, notes: int) -> Shard:
    """Entities are in the order of their notes."""
    entities = shard.entities.filter(pc.field("note") < notes)
    relations = shard.relations.filter(pc.field("head") < len(entities))
    return replace(shard, notes=shard.notes[:notes], entities=entities, relations=relations)


def _for_other_patients(shard: Shard, first_id: int, random: np.random.Generator) -> Shard:
    size = len(shard.notes)
    visit = random.permutation(np.cumsum(random.random(size) < 1 / NOTES_PER_VISIT))
    patient_of_visit = np.cumsum(random.random(size + 1) < 1 / VISITS_PER_PATIENT)
    patient, elapsed = patient_of_visit[visit], np.cumsum(random.geometric(1 / DAYS_BETWEEN_VISITS, size + 1))
    since_first_visit = elapsed[visit] - elapsed[np.searchsorted(patient_of_visit, patient)]
    day = random.integers(DAYS, size=size + 2)[patient] + since_first_visit + random.integers(7, size=size)
    columns = {
        **{kind: [f"{first_id}-{own}" for own in ids] for kind, ids in (("patient", patient), ("visit", visit))},
        "document": [str(first_id + place) for place in range(size)],
        "noted_at": (FIRST_DAY + day).astype("datetime64[s]"),
        "sex": random.choice(["M", "F"], size + 2)[patient],
        "age": (random.integers(18, 90, size + 2)[patient] + since_first_visit // 365).astype(float),
        "department": random.choice(DEPARTMENTS, size + 1)[visit],
        "note_type": random.choice(NOTE_TYPES, size),
    }
    notes = _with(shard.notes, columns)
    return replace(shard, notes=notes, entities=_with(shard.entities, dates_of(notes, shard.entities)))


def _renamed(shard: Shard, rare: pa.Array, random: np.random.Generator) -> Shard:
    """More notes would bring new names about as often as these have names that occur once (Good and Turing)."""
    if not len(rare):
        return shard
    names = shard.entities["name"]
    prefixes = pc.utf8_slice_codeunits(rare.take(random.integers(len(rare), size=len(names))), 0, 2)
    renamed = pc.if_else(pc.is_in(names, rare), pc.binary_join_element_wise(prefixes, names, ""), names)
    return replace(shard, entities=_with(shard.entities, {"name": renamed}))


def _with(table: pa.Table, columns: dict) -> pa.Table:
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)
