"""The labels and edge types of the graph, which come from the models that filled the warehouse."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from warehouse.sessions import Session
from warehouse.tables import models

PATIENT, VISIT, HAD_VISIT = "Patient", "Visit", "HAD_VISIT"
DENIES, SUSPECTS, PLANS, FAMILY_HISTORY_OF = "DENIES", "SUSPECTS", "PLANS", "FAMILY_HISTORY_OF"
# One node says which warehouse a graph shows, and how far it has got.
PROJECTION = "Projection"

EdgeKind = tuple[str, str, str]  # head label, type, tail label


@dataclass(frozen=True)
class GraphSchema:
    labels: list[str] = field(default_factory=list)
    edges: list[EdgeKind] = field(default_factory=list)  # from visits to concepts, and between concepts
    attributes: dict[str, str] = field(default_factory=dict)  # relation → the list on a visit edge for its tails

    @property
    def all_labels(self) -> list[str]:
        return [PATIENT, VISIT, *self.labels]

    @property
    def all_edges(self) -> list[EdgeKind]:
        return [(PATIENT, HAD_VISIT, VISIT), *self.edges]


def stored_schema(session: Session) -> GraphSchema:
    """All the models' schemas together."""
    schemas = session.connection.scalars(sa.select(models.c.graph_schema).order_by(models.c.version)).all()
    return GraphSchema(
        sorted({label for schema in schemas for label in schema["labels"]}),
        sorted({(head, edge, tail) for schema in schemas for head, edge, tail in schema["edges"]}),
        {relation: name for schema in schemas for relation, name in schema["attributes"].items()},
    )


def key_of(label: str) -> str:
    return "id" if label in (PATIENT, VISIT) else "name"


def quoted(name: str) -> str:
    """A label, type or property as Cypher must have it, since these cannot be parameters."""
    return "`" + name.replace("`", "``") + "`"
