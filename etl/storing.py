"""Stores a shard under the synonyms and the verdicts that hold at that moment, whoever changed them last."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from etl.facts import graph_schema
from etl.grouping import settle_synonyms
from etl.reviewing.revising import apply_reviews
from extraction.schema import Schema
from warehouse.database import Warehouse
from warehouse.loading import Model, Shard, Stored, load
from warehouse.names import Preferred
from warehouse.sessions import Session

Store = Callable[[Session, Shard, Preferred], Stored]


def describe_model(version: str, schema: Schema) -> Model:
    return Model(version, schema.name, asdict(schema), graph_schema(schema))


def store_shard(warehouse: Warehouse, shard: Shard, store: Store = load) -> Counter[str]:
    with warehouse.writing() as session:
        counts, note_ids = store(session, shard, settle_synonyms(session))
        apply_reviews(session, note_ids)
    return counts
