"""When a finding happened, and how much of it there was."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.quantities import parse_quantity
from etl.timing import date_entities
from extraction.schema import Schema
from warehouse.graph.schema import QUANTITIES

_QUANTITY = pa.struct({"number": pa.float64(), "unit": pa.string(), "comparator": pa.string()})
_LONG_PERIODS = {"month": "datetime64[M]", "year": "datetime64[Y]"}


def dates_of(notes: pa.Table, entities: pa.Table) -> dict[str, pa.ChunkedArray]:
    """`date` is the first day on which it can have happened, and `date_end` the last."""
    noted = notes["noted_at"].cast(pa.date32())
    dates = date_entities(entities, notes["text"].to_pylist(), noted.to_pylist())
    firsts = dates["date"].to_numpy()
    lasts = firsts.copy()
    for precision, period in _LONG_PERIODS.items():
        own = pc.is_in(dates["date_precision"], pa.array([precision])).to_numpy()
        lasts[own] = (firsts[own].astype(period) + 1).astype(firsts.dtype) - 1
    written = noted.to_numpy()[entities["note"].to_numpy()]
    # 今年 ends on the day of writing.
    ends = pa.array(np.where((firsts <= written) & (written < lasts), written, lasts), pa.date32())
    return dict(zip(dates.column_names, dates.columns, strict=True), date_end=ends)


def quantities_of(entities: pa.Table, schema: Schema) -> dict[str, pa.ChunkedArray]:
    """For the types that serve as doses or results, from their cleaned text."""
    types = [tail for r in schema.relations.values() if r.attribute in QUANTITIES for tail in r.tails]
    texts = pc.if_else(pc.is_in(entities["type"], pa.array(types, pa.string())), entities["name"], None)
    distinct = pc.unique(texts).drop_null()
    parsed = pa.array([parse_quantity(text) for text in distinct.to_pylist()], _QUANTITY)
    return dict(zip(_QUANTITY.names, parsed.take(pc.index_in(texts, distinct)).flatten(), strict=True))
