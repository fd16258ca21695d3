"""The labels and edge types of the graph, which come from the models that filled the warehouse."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from warehouse.errors import StoreError
from warehouse.sessions import Session
from warehouse.tables import models

PATIENT, VISIT, HAD_VISIT = "Patient", "Visit", "HAD_VISIT"
DENIES, SUSPECTS, PLANS, FAMILY_HISTORY_OF = "DENIES", "SUSPECTS", "PLANS", "FAMILY_HISTORY_OF"
NOT_HOLDING = (DENIES, SUSPECTS, PLANS, FAMILY_HISTORY_OF)
CODE, HAS_CODE, UNDER = "Code", "HAS_CODE", "UNDER"
# One node says which warehouse a graph shows, and how far it has got.
PROJECTION = "Projection"

# The attributes whose values are read as numbers, each with the properties that sum them up on a visit edge.
QUANTITIES = {"doses": ("min_dose", "max_dose", "dose_unit"), "results": ("min_result", "max_result", "result_unit")}
_OWN_PROPERTIES = {
    *"noted date date_precision date_end last_date historical entities sections codes patients mentions".split(),
    *(name for names in QUANTITIES.values() for name in names),
}

EdgeKind = tuple[str, str, str]  # head label, type, tail label


@dataclass(frozen=True)
class GraphSchema:
    labels: list[str] = field(default_factory=list)
    edges: list[EdgeKind] = field(default_factory=list)  # from visits to concepts, and between concepts
    attributes: list[str] = field(default_factory=list)  # the lists on a visit edge that collect relations' tails

    def __post_init__(self) -> None:
        types = {edge for _, edge, _ in self.edges}
        taken = {PATIENT, VISIT, CODE, PROJECTION}.intersection(self.labels) | {HAD_VISIT, HAS_CODE, UNDER} & types
        # Ladybug cannot tell properties apart by case, and Neo4j reads \u as an escape even between backticks.
        taken |= {name for name in self.attributes if name in _OWN_PROPERTIES or name != name.lower()}
        taken |= {name for name in (*self.labels, *types, *self.attributes) if not name or "\\" in name}
        if taken:
            raise StoreError(f"The graph cannot use the name {min(taken)!r} of the model's schema: choose another.")

    @property
    def all_labels(self) -> list[str]:
        return [PATIENT, VISIT, CODE, *self.labels]

    @property
    def all_edges(self) -> list[EdgeKind]:
        return [(PATIENT, HAD_VISIT, VISIT), (VISIT, HAS_CODE, CODE), (CODE, UNDER, CODE), *self.edges]


def stored_schema(session: Session) -> GraphSchema:
    """All the models' schemas together."""
    schemas = session.connection.scalars(sa.select(models.c.graph_schema)).all()
    return GraphSchema(
        sorted({label for schema in schemas for label in schema["labels"]}),
        sorted({(head, edge, tail) for schema in schemas for head, edge, tail in schema["edges"]}),
        sorted({name for schema in schemas for name in schema["attributes"]}),
    )


def key_of(label: str) -> str:
    # Were a code's text called `id` too, Ladybug would turn every id into text in a match without a label.
    return "id" if label in (PATIENT, VISIT) else "key" if label == CODE else "name"


def quoted(name: str) -> str:
    """A label, type or property as Cypher must have it, since these cannot be parameters."""
    return "`" + name.replace("`", "``") + "`"
