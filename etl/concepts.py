"""A concept is a type and a normalised name."""

from collections import defaultdict
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from extraction.schema import Schema
from warehouse.names import write_sites


def concept_names(entities: pa.Table, schema: Schema) -> pa.ChunkedArray:
    """From the cleaned text, in which width, case and traditional forms are already folded."""
    # A space counts only between two Latin words or two numbers: killip i, but 5mg and 高血压.
    names = pc.replace_substring_regex(entities["name"], r"([a-z]) ([a-z])|(\d) (\d)", "\\1\\3\t\\2\\4")
    names = pc.replace_substring(pc.replace_substring(names, " ", ""), "\t", " ")
    lower_case = pa.array([name for name, entity in schema.entities.items() if entity.lower_case], pa.string())
    return pc.if_else(pc.is_in(entities["type"], lower_case), names, pc.ascii_upper(names))


def sites_of(types: pa.ChunkedArray, names: pa.ChunkedArray, relations: pa.Table) -> pa.Array:
    """Where each entity lies, beyond what its name says: 腺癌 is coded by its 贲门, but 胃癌 needs no 胃."""
    located = relations.filter(pc.and_(relations["confident"], pc.equal(relations["attribute"], "sites")))
    heads, tails = located["head"], located["tail"]
    found = defaultdict(list)
    columns = heads, names.take(heads), types.take(tails), names.take(tails)
    for head, name, site_type, site in zip(*(column.to_pylist() for column in columns), strict=True):
        if site not in name:
            found[head].append((site_type, site))
    sites = [""] * len(names)
    written = cache(write_sites)
    for head, own in found.items():
        sites[head] = written(tuple(own))
    return pa.array(sites, pa.string())
