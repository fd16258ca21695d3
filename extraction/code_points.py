"""Text as arrays of code points, for work that would otherwise be a Python loop."""

import numpy as np
import pyarrow as pa

from extraction.ragged import Ints, expand

_FIRST_OF_LENGTH = np.array([0, 0x80, 0x800, 0x10000])  # in UTF-8: of one byte, of two, and so on


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)


def substrings(text: str, starts: Ints, ends: Ints) -> pa.Array:
    points = code_points(text)[expand(starts, ends - starts)[1]]
    bytes_before = np.append(0, np.cumsum(np.searchsorted(_FIRST_OF_LENGTH, points, side="right")))
    offsets = bytes_before[np.append(0, np.cumsum(ends - starts))].astype(np.int32)
    data = points.tobytes().decode("utf-32-le").encode()
    return pa.StringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(data))
