class ExtractionError(Exception):
    """A model, schema or corpus cannot be used. The message says what to do next."""
