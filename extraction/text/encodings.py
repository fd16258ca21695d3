"""The encodings that Chinese text is saved in."""

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]


def encoding_of(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Any encoding that decodes the whole sample passes, so the library need score only its opening.
    matches = from_bytes(
        sample, steps=1, chunk_size=16, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    # A few characters of UTF-8 often pass as GB18030 too; the reverse is rare.
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)
