"""A concept is a type and a normalised name."""

import pyarrow as pa
import pyarrow.compute as pc

from extraction.schema import Schema


def concept_names(entities: pa.Table, schema: Schema) -> pa.ChunkedArray:
    """From the cleaned text, in which width, case and traditional forms are already folded."""
    # A space counts only between two Latin words or two numbers: killip i, but 5mg and 高血压.
    names = pc.replace_substring_regex(entities["name"], r"([a-z]) ([a-z])|(\d) (\d)", "\\1\\3\t\\2\\4")
    names = pc.replace_substring(pc.replace_substring(names, " ", ""), "\t", " ")
    lower_case = pa.array([name for name, entity in schema.entities.items() if entity.lower_case], pa.string())
    return pc.if_else(pc.is_in(entities["type"], lower_case), names, pc.ascii_upper(names))
