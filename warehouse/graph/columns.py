"""The properties of each label and each kind of edge, as Arrow columns."""

import pyarrow as pa

from warehouse.graph.schema import CODE, PATIENT, PROJECTION, QUANTITIES, VISIT, EdgeKind, GraphSchema

HEAD, TAIL = "_head", "_tail"
TEXTS = pa.list_(pa.string())
MEASURE_TYPES = (pa.float64(), pa.float64(), pa.string())  # of the properties in QUANTITIES

_NODE_COLUMNS = {
    PATIENT: {"id": pa.int64(), "sex": pa.string()},
    VISIT: {"id": pa.int64(), "date": pa.date32(), "age": pa.float64(), "department": pa.string()},
    CODE: dict.fromkeys(("key", "type", "code", "term"), pa.string()),
    PROJECTION: {"warehouse": pa.int64(), "revision": pa.int64(), "labels": TEXTS, "types": TEXTS},
}
_VISIT_EDGE_COLUMNS = {
    **dict.fromkeys(("noted", "date", "date_end", "last_date"), pa.date32()),
    "date_precision": pa.string(),
    "historical": pa.bool_(),
    "entities": pa.list_(pa.int64()),
    "sections": TEXTS,
    "codes": TEXTS,
}


def node_columns(label: str) -> pa.Schema:
    """The key comes first."""
    return pa.schema(_NODE_COLUMNS.get(label, {"name": pa.string(), "code": pa.string()}))


def edge_columns(kind: EdgeKind, schema: GraphSchema) -> pa.Schema:
    """The keys of the two ends come first."""
    head, _, tail = kind
    columns = {HEAD: node_columns(head).types[0], TAIL: node_columns(tail).types[0]}
    if head == VISIT:
        columns |= _VISIT_EDGE_COLUMNS | dict.fromkeys(schema.attributes, TEXTS)
        for name in filter(QUANTITIES.__contains__, schema.attributes):
            columns.update(zip(QUANTITIES[name], MEASURE_TYPES, strict=True))
    elif head not in (PATIENT, CODE):
        columns |= {"patients": pa.int64(), "mentions": pa.int64()}
    return pa.schema(columns)
